/* One matrix product, by OpenBLAS or by the core's own loop. */
#ifndef WK_BLAS_H
#define WK_BLAS_H

#include "cpu.h"

/* Whether a floating product of this size is OpenBLAS's. The others are too small to pay for it. */
bool wk_suits_blas(wick_dtype dtype, int64_t m, int64_t n, int64_t k);

/* Takes any layouts and allocates nothing. `c` overlaps neither input nor itself. */
void wk_multiply(wick_dtype dtype, wk_product task);

#endif
