EXTRA_PROGRAMS = bench/bench
CLEANFILES += bench/bench
bench_bench_SOURCES = bench/bench.c bench/cases.c bench/cases.h bench/library.c bench/library.h
bench_bench_CPPFLAGS = $(WICK_CPPFLAGS) $(TH_INCLUDES)
bench_bench_LDADD = -ldl -lm

# With TH_LIBDIR=DIR, the libTH.so.0 in DIR runs beside Wick's.
bench: all
	$(MAKE) $(AM_MAKEFLAGS) bench/bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE \
	    bench/bench .libs/libTH.so.0 $${TH_LIBDIR:+"$$TH_LIBDIR/libTH.so.0"}
