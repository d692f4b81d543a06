#include "cpu/shortcut.h"
#include "front.h"

#include <inttypes.h>

/* It borrows `*n` and `*step`. */
static wick_view strided(wick_dtype dtype, wick_device device, const void *data, int64_t *n,
                         const int64_t *step) {
    *n = wk_max(*n, 0);
    if (*step < 0 && *n > 1 && dtype < WICK_DTYPE_COUNT)
        data = (const char *)data - (*n - 1) * *step * wick_dtype_size(dtype);
    return (wick_view){(void *)data, n, step, 1, (uint8_t)dtype, device};
}

#define VECTOR(data, n, step) ((const wick_view[]){strided(dtype, device, data, &(n), &(step))})

wick_status wick_blas_swap(const wick_context *context, wick_dtype dtype, wick_device device,
                           int64_t n, void *x, int64_t incx, void *y, int64_t incy) {
    return wick_swap(context, VECTOR(x, n, incx), VECTOR(y, n, incy));
}

wick_status wick_blas_scal(const wick_context *context, wick_dtype dtype, wick_device device,
                           int64_t n, wick_scalar alpha, void *x, int64_t incx) {
    if (incx <= 0 && n > 1)
        return WICK_OK;
    const wick_view *vector = VECTOR(x, n, incx);
    return wick_scalar_to_double(alpha) == 0 ? wick_fill(context, vector, wick_int(0))
                                             : wick_mul_scalar(context, vector, vector, alpha);
}

wick_status wick_blas_copy(const wick_context *context, wick_dtype dtype, wick_device device,
                           int64_t n, const void *x, int64_t incx, void *y, int64_t incy) {
    return wick_copy(context, VECTOR(y, n, incy), VECTOR(x, n, incx));
}

wick_status wick_blas_axpy(const wick_context *context, wick_dtype dtype, wick_device device,
                           int64_t n, wick_scalar alpha, const void *x, int64_t incx, void *y,
                           int64_t incy) {
    if (wick_scalar_to_double(alpha) == 0)
        return WICK_OK;
    const wick_view *sum = VECTOR(y, n, incy);
    return wick_add_scaled(context, sum, sum, alpha, VECTOR(x, n, incx));
}

wick_status wick_blas_dot(const wick_context *context, wick_dtype dtype, wick_device device,
                          int64_t n, const void *x, int64_t incx, const void *y, int64_t incy,
                          wick_scalar *result) {
    return wick_dispatch_to_scalar(
        context, result,
        &(wick_call){.op = WICK_OP_DOT, .operand = {NULL, VECTOR(x, n, incx), VECTOR(y, n, incy)}});
}

/* `view` points into the struct, which therefore must not be copied. */
typedef struct {
    wick_view view;
    int64_t dims[4];
} matrix;

/* A column-major matrix, or its transpose, that is `rows` x `columns` as seen. */
static wick_status describe(matrix *self, wick_dtype dtype, wick_device device, const void *data,
                            char trans, int64_t rows, int64_t columns, int64_t leading) {
    bool transposed = trans == 't' || trans == 'T' || trans == 'c' || trans == 'C';
    *self = (matrix){{(void *)data, self->dims, self->dims + 2, 2, (uint8_t)dtype, device},
                     {rows, columns, transposed ? leading : 1, transposed ? 1 : leading}};
    if (!transposed && trans != 'n' && trans != 'N')
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND, "a transposition must be 'n' or 't'");
    if (rows < 0 || columns < 0)
        return wick_fail(WICK_BAD_SHAPE, WICK_NO_OPERAND, "a matrix cannot be %s",
                         WK_SHAPE(&self->view));
    if (leading < self->dims[transposed] && self->dims[!transposed] > 1)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "a leading dimension of %" PRId64 " is too small for a matrix of %s",
                         leading, WK_SHAPE(&self->view));
    return WICK_OK;
}

wick_status wick_blas_gemv(const wick_context *context, wick_dtype dtype, wick_device device,
                           char trans, int64_t m, int64_t n, wick_scalar alpha, const void *a,
                           int64_t lda, const void *x, int64_t incx, wick_scalar beta, void *y,
                           int64_t incy) {
    bool plain = trans == 'n' || trans == 'N';
    int64_t rows = plain ? m : n, columns = plain ? n : m;
    matrix left;
    WK_TRY(describe(&left, dtype, device, a, trans, rows, columns, lda));
    const wick_view *sum = VECTOR(y, rows, incy);
    return wick_addmv(context, sum, beta, sum, alpha, &left.view, VECTOR(x, columns, incx));
}

wick_status wick_blas_ger(const wick_context *context, wick_dtype dtype, wick_device device,
                          int64_t m, int64_t n, wick_scalar alpha, const void *x, int64_t incx,
                          const void *y, int64_t incy, void *a, int64_t lda) {
    matrix sum;
    WK_TRY(describe(&sum, dtype, device, a, 'n', m, n, lda));
    return wick_addr(context, &sum.view, wick_int(1), &sum.view, alpha, VECTOR(x, m, incx),
                     VECTOR(y, n, incy));
}

wick_status wick_blas_gemm(const wick_context *context, wick_dtype dtype, wick_device device,
                           char transa, char transb, int64_t m, int64_t n, int64_t k,
                           wick_scalar alpha, const void *a, int64_t lda, const void *b,
                           int64_t ldb, wick_scalar beta, void *c, int64_t ldc) {
    matrix left, right, sum;
    WK_TRY(describe(&left, dtype, device, a, transa, m, k, lda));
    WK_TRY(describe(&right, dtype, device, b, transb, k, n, ldb));
    WK_TRY(describe(&sum, dtype, device, c, 'n', m, n, ldc));
    return wick_addmm(context, &sum.view, beta, &sum.view, alpha, &left.view, &right.view);
}

static __attribute__((noinline)) wick_status map_arrays(const wick_context *context, wick_op op,
                                                        wick_dtype dtype, void *out, const void *a,
                                                        const void *b, const wick_scalar *scalar,
                                                        int64_t n) {
    const wick_device device = WICK_CPU;
    const int64_t one = 1;
    if (wk_shortcut_arrays(op, dtype, out, a, b, scalar, n))
        return WICK_OK;
    if (!b)
        return wick_map_with_scalar(context, op, VECTOR(out, n, one), VECTOR(a, n, one), *scalar);
    const wick_call call = {.op = op,
                            .operand = {VECTOR(out, n, one), VECTOR(a, n, one), VECTOR(b, n, one)},
                            .scalar = scalar};
    return wick_dispatch(context, &call);
}

wick_status wick_array_map(const wick_context *context, wick_op op, wick_dtype dtype, void *out,
                           const void *a, const void *b, wick_scalar scalar, int64_t n) {
    return op == WICK_OP_ADD_SCALED && b && wk_shortcut_row(dtype, out, a, b, &scalar, n)
               ? WICK_OK
               : map_arrays(context, op, dtype, out, a, b, &scalar, n);
}

wick_status wick_array_fill(const wick_context *context, wick_dtype dtype, void *out,
                            wick_scalar value, int64_t n) {
    const wick_device device = WICK_CPU;
    const int64_t one = 1;
    return wk_shortcut_fill(dtype, out, &value, n) ? WICK_OK
                                                   : wick_fill(context, VECTOR(out, n, one), value);
}
