/* Factorizations and linear systems, in any layout.
 *
 * Below, `a` is m x n or n x n, and r is the lesser of m and n. Pivots are i32 and count from 1, as
 * in LAPACK. Functions of a triangle use the upper one, or the lower with WICK_LOWER. A singular
 * matrix gives WICK_SINGULAR and leaves the outputs as they were. */
#ifndef WICK_LINALG_H
#define WICK_LINALG_H

#include <wick/dispatch.h>

WICK_BEGIN_DECLARATIONS

/* Solves a x = b, for n x k `b`. `lu`, unless NULL, gets the factors. */
wick_status wick_solve(const wick_context *context, const wick_view *x, const wick_view *lu,
                       const wick_view *a, const wick_view *b);

/* The same for a triangle. Flags: WICK_LOWER, WICK_TRANSPOSE, WICK_UNIT_DIAGONAL. */
wick_status wick_triangular_solve(const wick_context *context, const wick_view *x,
                                  const wick_view *a, const wick_view *b, unsigned flags);

/* The least-squares or least-norm solution, for `a` of full rank. `x` has n rows; or m if that is
 * more, and the extra rows then give the residuals. `factors`, unless NULL, gets the QR or LQ form.
 */
wick_status wick_least_squares(const wick_context *context, const wick_view *x,
                               const wick_view *factors, const wick_view *a, const wick_view *b);

/* The inverse of a square matrix. */
wick_status wick_inverse(const wick_context *context, const wick_view *out, const wick_view *a);

/* Factors a batch of square matrices. With an i32 vector `info`, a singular matrix is no error, and
 * its entry gets the position, from 1, of its zero pivot; the others get 0. */
wick_status wick_lu(const wick_context *context, const wick_view *lu, const wick_view *pivots,
                    const wick_view *info, const wick_view *a);

/* Solves with those factors, for `b` of batch x n x k. */
wick_status wick_lu_solve(const wick_context *context, const wick_view *x, const wick_view *lu,
                          const wick_view *pivots, const wick_view *b);

/* The Cholesky factor, with zeros in the other triangle. Flags: WICK_LOWER. */
wick_status wick_cholesky(const wick_context *context, const wick_view *factor, const wick_view *a,
                          unsigned flags);

/* The inverse of the matrix that has this Cholesky factor. Flags: WICK_LOWER. */
wick_status wick_cholesky_inverse(const wick_context *context, const wick_view *out,
                                  const wick_view *factor, unsigned flags);

/* Solves with the matrix that has this Cholesky factor. Flags: WICK_LOWER. */
wick_status wick_cholesky_solve(const wick_context *context, const wick_view *x,
                                const wick_view *factor, const wick_view *b, unsigned flags);

/* The Cholesky factor with complete pivoting. A pivot at or below `tolerance` counts as singular; a
 * negative tolerance asks for LAPACK's default. Flags: WICK_LOWER. */
wick_status wick_pivoted_cholesky(const wick_context *context, const wick_view *factor,
                                  const wick_view *pivots, const wick_view *a, double tolerance,
                                  unsigned flags);

/* The thin QR factors: m x r and r x n. */
wick_status wick_qr(const wick_context *context, const wick_view *q, const wick_view *r,
                    const wick_view *a);

/* QR in LAPACK's packed form: m x n reflectors, and r scales. */
wick_status wick_qr_factor(const wick_context *context, const wick_view *reflectors,
                           const wick_view *scales, const wick_view *a);

/* Turns as many leading columns into those of Q as there are scales, and copies the rest. */
wick_status wick_qr_expand(const wick_context *context, const wick_view *out,
                           const wick_view *reflectors, const wick_view *scales);

/* Q times c, or c times Q with WICK_FROM_RIGHT. WICK_TRANSPOSE transposes Q. */
wick_status wick_qr_apply(const wick_context *context, const wick_view *out,
                          const wick_view *reflectors, const wick_view *scales, const wick_view *c,
                          unsigned flags);

/* Ascending eigenvalues and, unless NULL, eigenvectors in columns. Flags: WICK_LOWER, and
 * WICK_VALUES_ONLY, with which `vectors` gets what LAPACK leaves of `a`. */
wick_status wick_symmetric_eigen(const wick_context *context, const wick_view *values,
                                 const wick_view *vectors, const wick_view *a, unsigned flags);

/* Eigenvalues as n x 2 real and imaginary parts and, unless NULL, right eigenvectors in LAPACK's
 * packing of complex pairs. */
wick_status wick_eigen(const wick_context *context, const wick_view *values,
                       const wick_view *vectors, const wick_view *a);

/* a = u diag(s) v', with r descending values. `u` is m x r or m x m, `v` is n x r or n x n, and
 * either may be NULL. */
wick_status wick_svd(const wick_context *context, const wick_view *u, const wick_view *s,
                     const wick_view *v, const wick_view *a);

WICK_END_DECLARATIONS

#endif
