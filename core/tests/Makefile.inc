CORE_TESTS = core/tests/test_api core/tests/test_isa core/tests/test_properties \
	core/tests/test_crowding core/tests/test_references core/tests/test_special
CORE_TEST_LDADD = core/tests/libsupport.la libwick.la $(CHECK_LIBS) -lm
check_PROGRAMS += $(CORE_TESTS)
TESTS += $(CORE_TESTS) core/tests/test_dlpack.py
EXTRA_DIST += core/tests/test_dlpack.py
CLEANFILES += $(CORE_TESTS:=.called)
AM_CPPFLAGS += $(WICK_INCLUDES)

check_LTLIBRARIES += core/tests/libsupport.la
core_tests_libsupport_la_LDFLAGS =
core_tests_libsupport_la_SOURCES = \
	core/tests/examples.c \
	core/tests/examples.h \
	core/tests/support.c \
	core/tests/support.h

core_tests_test_api_LDADD = $(CORE_TEST_LDADD)
core_tests_test_isa_LDADD = $(CORE_TEST_LDADD) -ldl
core_tests_test_properties_LDADD = $(CORE_TEST_LDADD)
core_tests_test_references_LDADD = $(CORE_TEST_LDADD)
core_tests_test_special_LDADD = $(CORE_TEST_LDADD)
core_tests_test_crowding_LDADD = $(CORE_TEST_LDADD)
