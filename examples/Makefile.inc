noinst_PROGRAMS += examples/train examples/core

examples_train_CPPFLAGS = $(TH_INCLUDES)
examples_train_LDADD = libTH.la -lm
examples_train_LDFLAGS = -no-install

examples_core_CPPFLAGS = $(WICK_INCLUDES)
examples_core_LDADD = libwick.la
examples_core_LDFLAGS = -no-install

TESTS += examples/test-examples.sh examples/test-manual.sh
EXTRA_DIST += examples/CMakeLists.txt \
	examples/migration/core.c examples/migration/legacy.c examples/test-examples.sh \
	examples/test-manual.sh
