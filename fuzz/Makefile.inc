# `make fuzz` needs a build by clang with -fsanitize=fuzzer-no-link. DEVELOPERS.md has the commands.
FUZZERS = fuzz/files fuzz/scanner fuzz/views
EXTRA_PROGRAMS += $(FUZZERS)
CLEANFILES += $(FUZZERS)
EXTRA_DIST += fuzz/input.h fuzz/numbers.dict
FUZZ_LINKING = $(AM_LDFLAGS) -fsanitize=fuzzer

fuzz_files_LDADD = libTH.la
fuzz_files_LDFLAGS = $(FUZZ_LINKING)
fuzz_scanner_CPPFLAGS = $(TOOL_CPPFLAGS) $(TH_INCLUDES)
fuzz_scanner_LDADD = migration/librewriter.la $(MIGRATE_LIBS)
fuzz_scanner_LDFLAGS = $(FUZZ_LINKING)
fuzz_views_LDADD = libTH.la
fuzz_views_LDFLAGS = $(FUZZ_LINKING)

FUZZ_FLAGS = -seed=1 -runs=100000
fuzz: fuzz/files.run fuzz/scanner.run fuzz/views.run

# A request over the cap fails as it would on a small machine.
fuzz/files.run fuzz/scanner.run fuzz/views.run: $(FUZZERS)
	ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=32 OMP_NUM_THREADS=1 $(@:.run=) \
	    -rss_limit_mb=1024 -timeout=10 -dict=$(srcdir)/fuzz/numbers.dict $(FUZZ_FLAGS) \
	    2>$(@:.run=.log) || { grep -v 'failed to allocate' $(@:.run=.log) | tail -n 60; exit 1; }
	tail -n 1 $(@:.run=.log)
