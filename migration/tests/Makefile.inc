AM_CPPFLAGS += $(BRIDGE_INCLUDES)
check_PROGRAMS += migration/tests/test_bridge
TESTS += migration/tests/test_bridge migration/tests/replacements.sh migration/tests/wick-run.sh
CLEANFILES += migration/tests/test_bridge.called
migration_tests_test_bridge_LDADD = $(LDADD) libwick.la

TOOL_TESTS = migration/tests/commands.sh migration/tests/patches.sh migration/tests/rules.sh \
	migration/tests/stages.sh
EXTRA_DIST += $(TOOL_TESTS) migration/tests/awkward.in migration/tests/awkward.out \
	migration/tests/common.sh migration/tests/device-rules.sh migration/tests/every_rule.c \
	migration/tests/every_rule.py migration/tests/replacements.sh migration/tests/wick-run.sh
if MIGRATE
TESTS += $(TOOL_TESTS)
if SIMULATOR
TESTS += migration/tests/device-rules.sh
endif
endif

if CUDA
DEVICE_TESTS += migration/tests/test_device_bridge
migration_tests_test_device_bridge_LDADD = $(THC_TEST_LDADD) libwick.la
endif
