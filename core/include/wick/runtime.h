/* The library's version, threads and instruction set. */
#ifndef WICK_RUNTIME_H
#define WICK_RUNTIME_H

#include <wick/common.h>

WICK_BEGIN_DECLARATIONS

/* Text such as "0.1.0". */
const char *wick_version(void);

/* The loops in use: "baseline", "avx2" or "avx512". They are the best that the processor has, or
 * the lesser ones that the environment variable WICK_ISA names when the library loads. */
const char *wick_isa(void);

/* The most threads that an op started by the calling thread uses. This is OpenMP's setting, so it
 * governs the program's own parallel regions too. Values below 1 count as 1. */
void wick_set_threads(int threads);
int wick_threads(void);

/* The number of processors available to the process. */
int wick_processors(void);

WICK_END_DECLARATIONS

#endif
