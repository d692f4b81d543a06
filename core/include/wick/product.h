/* Products of vectors and matrices, in any layout.
 *
 * The first five compute out = beta * c + alpha * (a times b). With beta = 0 they never read `c`,
 * which may then be NULL; with alpha = 0 they never read `a` or `b`. */
#ifndef WICK_PRODUCT_H
#define WICK_PRODUCT_H

#include <wick/dispatch.h>

WICK_BEGIN_DECLARATIONS

/* A matrix times a vector. */
wick_status wick_addmv(const wick_context *context, const wick_view *out, wick_scalar beta,
                       const wick_view *c, wick_scalar alpha, const wick_view *a,
                       const wick_view *b);

/* The outer product of two vectors. */
wick_status wick_addr(const wick_context *context, const wick_view *out, wick_scalar beta,
                      const wick_view *c, wick_scalar alpha, const wick_view *a,
                      const wick_view *b);

/* A matrix times a matrix. */
wick_status wick_addmm(const wick_context *context, const wick_view *out, wick_scalar beta,
                       const wick_view *c, wick_scalar alpha, const wick_view *a,
                       const wick_view *b);

/* The sum of the products of two batches of matrices. */
wick_status wick_addbmm(const wick_context *context, const wick_view *out, wick_scalar beta,
                        const wick_view *c, wick_scalar alpha, const wick_view *a,
                        const wick_view *b);

/* The batch of the products of two batches of matrices. */
wick_status wick_baddbmm(const wick_context *context, const wick_view *out, wick_scalar beta,
                         const wick_view *c, wick_scalar alpha, const wick_view *a,
                         const wick_view *b);

/* out = a times b, for matrices. */
wick_status wick_matmul(const wick_context *context, const wick_view *out, const wick_view *a,
                        const wick_view *b);

/* Cross products along `dim`, which has size 3. All three have one shape. */
wick_status wick_cross(const wick_context *context, const wick_view *out, const wick_view *a,
                       const wick_view *b, int dim);

/* out[i][j] = gain * the squared distance between the slices a[i] and b[j], which have equal
 * counts. */
wick_status wick_pairwise_squared_distance(const wick_context *context, const wick_view *out,
                                           const wick_view *a, const wick_view *b,
                                           wick_scalar gain);

WICK_END_DECLARATIONS

#endif
