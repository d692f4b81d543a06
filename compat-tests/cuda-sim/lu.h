// LU factorization of a column-major matrix. With null pivots, it exchanges no rows.
#pragma once

#include <wick/lapack.h>

template <class T> constexpr wick_dtype dtype_for = sizeof(T) == 4 ? WICK_F32 : WICK_F64;

template <class T> void factor(int m, int n, T *a, int lda, int *pivots, int *info) {
    if (pivots)
        return wick_lapack_getrf(dtype_for<T>, m, n, a, lda, pivots, info);
    const auto at = [=](int64_t row, int64_t column) -> T & { return a[row + column * lda]; };
    *info = 0;
    for (int k = 0; k < m && k < n; k++) {
        if (at(k, k) == 0 && *info == 0)
            *info = k + 1;
        for (int row = k + 1; row < m; row++) {
            at(row, k) /= at(k, k);
            for (int column = k + 1; column < n; column++)
                at(row, column) -= at(row, k) * at(k, column);
        }
    }
}
