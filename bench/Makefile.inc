EXTRA_PROGRAMS += bench/bench
CLEANFILES += bench/bench
bench_bench_SOURCES = bench/bench.c bench/cases.c bench/cases.h bench/library.c bench/library.h
bench_bench_CPPFLAGS = $(WICK_CPPFLAGS) $(TH_INCLUDES)
bench_bench_LDADD = -ldl -lm

# With TH_LIBDIR=DIR, the libTH.so.0 in DIR runs beside Wick's.
bench: all
	$(MAKE) $(AM_MAKEFLAGS) bench/bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE \
	    bench/bench .libs/libTH.so.0 $${TH_LIBDIR:+"$$TH_LIBDIR/libTH.so.0"}

EXTRA_DIST += bench/bundle.sh bench/bundle-run.sh bench/report.py
if CUDA
EXTRA_PROGRAMS += bench/device
CLEANFILES += bench/device wick-gpu.tar.gz
bench_device_CPPFLAGS = $(WICK_CPPFLAGS) $(TH_INCLUDES) $(THC_INCLUDES)
bench_device_LDFLAGS = -no-install -Wl,--enable-new-dtags
bench_device_LDADD = libTHC.la libTH.la $(CUDA_LIBS) -lm

bench-gpu: all
	$(MAKE) $(AM_MAKEFLAGS) bench/device
	bench/device | $(PYTHON) $(srcdir)/bench/report.py

gpu-bundle: all
	$(MAKE) $(AM_MAKEFLAGS) bench/device $(DEVICE_TESTS)
	$(srcdir)/bench/bundle.sh bench/device $(DEVICE_TESTS)
endif
