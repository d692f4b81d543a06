#include "legacy/ops.h"

/* As in BLAS, a negative length is none, and a negative step starts from the far end. */
static wick_view strided(wick_dtype dtype, const void *data, long *n, const long *step) {
    *n = THMax(*n, 0);
    if (step && *step < 0 && *n > 1)
        data = (const char *)data - (*n - 1) * *step * wick_dtype_size(dtype);
    return th_vector_on(data, dtype, n, step, th_device_of(NULL));
}

#define VECTOR(data, n, step) TH_ARGUMENT(strided(dtype, data, &(n), &(step)))
#define DENSE(data) TH_ARGUMENT(strided(dtype, data, &n, NULL))

/* `b` is the second input, or else `value` is. With both, `value` is the op's scalar. */
th_status th_array_map(wick_dtype dtype, wick_op op, void *out, const void *a, const void *b,
                       const void *value, long n) {
    wick_scalar scalar = b && value ? wick_scalar_load(dtype, value) : wick_int(0);
    wick_call call = {
        .op = op,
        .operand = {DENSE(out), DENSE(a), b ? DENSE(b) : TH_ARGUMENT(th_single(value, dtype))},
        .scalar = &scalar};
    return th_core(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN);
}

th_status th_array_copy(wick_dtype dtype, long n, const void *x, long incx, void *y, long incy) {
    return th_core(wick_copy(TH_CONTEXT, VECTOR(y, n, incy),
                             incx ? VECTOR(x, n, incx) : TH_ARGUMENT(th_single(x, dtype))),
                   TH_PLAIN);
}

th_status th_array_swap(wick_dtype dtype, long n, void *x, long incx, void *y, long incy) {
    return th_core(wick_swap(TH_CONTEXT, VECTOR(x, n, incx), VECTOR(y, n, incy)), TH_PLAIN);
}

th_status th_array_scale(wick_dtype dtype, long n, wick_scalar alpha, void *x, long incx) {
    if (incx <= 0 && n > 1)
        return TH_OK;
    const wick_view *vector = VECTOR(x, n, incx);
    return th_core(wick_scalar_to_double(alpha) == 0
                       ? wick_fill(TH_CONTEXT, vector, wick_int(0))
                       : wick_mul_scalar(TH_CONTEXT, vector, vector, alpha),
                   TH_PLAIN);
}

th_status th_array_axpy(wick_dtype dtype, long n, wick_scalar alpha, const void *x, long incx,
                        void *y, long incy) {
    if (wick_scalar_to_double(alpha) == 0)
        return TH_OK;
    const wick_view *sum = VECTOR(y, n, incy);
    return th_core(wick_add_scaled(TH_CONTEXT, sum, sum, alpha, VECTOR(x, n, incx)), TH_PLAIN);
}

th_status th_array_dot(wick_dtype dtype, long n, const void *x, long incx, const void *y, long incy,
                       wick_scalar *result) {
    return th_core(wick_dispatch_to_scalar(
                       TH_CONTEXT, result,
                       &(wick_call){.op = WICK_OP_DOT,
                                    .operand = {NULL, VECTOR(x, n, incx), VECTOR(y, n, incy)}}),
                   TH_PLAIN);
}

/* A column-major matrix, or its transpose, that is `rows` x `columns` as seen. */
static th_status matrix(wick_view *view, long *dims, wick_dtype dtype, const void *data, char trans,
                        long rows, long columns, long leading) {
    bool transposed = trans == 't' || trans == 'T' || trans == 'c' || trans == 'C';
    TH_REQUIRE(transposed || trans == 'n' || trans == 'N', TH_PLAIN,
               "a transposition must be 'n' or 't'");
    TH_REQUIRE(rows >= 0 && columns >= 0, TH_PLAIN, "a matrix cannot be %ld x %ld", rows, columns);
    TH_REQUIRE(leading >= (transposed ? columns : rows) || (transposed ? rows : columns) <= 1,
               TH_PLAIN, "a leading dimension of %ld is too small for a matrix of %ld x %ld",
               leading, rows, columns);
    dims[0] = rows;
    dims[1] = columns;
    dims[2 + !transposed] = leading;
    dims[2 + transposed] = 1;
    *view = (wick_view){(void *)data, dims, dims + 2, 2, (uint8_t)dtype, th_device_of(NULL)};
    return TH_OK;
}

th_status th_array_gemv(wick_dtype dtype, char trans, long m, long n, wick_scalar alpha,
                        const void *a, long lda, const void *x, long incx, wick_scalar beta,
                        void *y, long incy) {
    bool plain = trans == 'n' || trans == 'N';
    long rows = plain ? m : n, columns = plain ? n : m, dims[4];
    wick_view view;
    TH_TRY(matrix(&view, dims, dtype, a, trans, rows, columns, lda));
    const wick_view *sum = VECTOR(y, rows, incy);
    return th_core(wick_addmv(TH_CONTEXT, sum, beta, sum, alpha, &view, VECTOR(x, columns, incx)),
                   TH_PLAIN);
}

th_status th_array_ger(wick_dtype dtype, long m, long n, wick_scalar alpha, const void *x,
                       long incx, const void *y, long incy, void *a, long lda) {
    long dims[4];
    wick_view sum;
    TH_TRY(matrix(&sum, dims, dtype, a, 'n', m, n, lda));
    return th_core(wick_addr(TH_CONTEXT, &sum, wick_int(1), &sum, alpha, VECTOR(x, m, incx),
                             VECTOR(y, n, incy)),
                   TH_PLAIN);
}

th_status th_array_gemm(wick_dtype dtype, char transa, char transb, long m, long n, long k,
                        wick_scalar alpha, const void *a, long lda, const void *b, long ldb,
                        wick_scalar beta, void *c, long ldc) {
    long dims[3][4];
    wick_view left, right, sum;
    TH_TRY(matrix(&left, dims[0], dtype, a, transa, m, k, lda));
    TH_TRY(matrix(&right, dims[1], dtype, b, transb, k, n, ldb));
    TH_TRY(matrix(&sum, dims[2], dtype, c, 'n', m, n, ldc));
    return th_core(wick_addmm(TH_CONTEXT, &sum, beta, &sum, alpha, &left, &right), TH_PLAIN);
}
