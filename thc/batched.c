/* The functions of THCBlas.h on batches of matrices, which go straight to cuBLAS. */
#include "state.h"

#include <ctype.h>

static th_status read_transposition(cublasOperation_t *op, char letter) {
    int lower = tolower((unsigned char)letter);
    TH_REQUIRE(lower == 'n' || lower == 't' || lower == 'c', TH_PLAIN,
               "a transposition must be 'n' or 't'");
    *op = lower == 'n' ? CUBLAS_OP_N : CUBLAS_OP_T;
    return TH_OK;
}

typedef struct {
    cublasHandle_t handle;
    cublasOperation_t a_op, b_op;
    int m, n, k, lda, ldb, ldc, count;
} product;

/* cuBLAS checks a leading dimension even where there is only one column. */
static long leading(long given, cublasOperation_t op, long rows, long columns) {
    return (op == CUBLAS_OP_N ? columns : rows) == 1 ? THMax(op == CUBLAS_OP_N ? rows : columns, 1)
                                                     : given;
}

static th_status prepare(product *p, THCState *state, char transa, char transb, long m, long n,
                         long k, long lda, long ldb, long ldc, long count) {
    TH_TRY(read_transposition(&p->a_op, transa));
    TH_TRY(read_transposition(&p->b_op, transb));
    const long given[] = {m,
                          n,
                          k,
                          leading(lda, p->a_op, m, k),
                          leading(ldb, p->b_op, k, n),
                          leading(ldc, CUBLAS_OP_N, m, n),
                          count};
    int *narrow[] = {&p->m, &p->n, &p->k, &p->lda, &p->ldb, &p->ldc, &p->count};
    for (size_t i = 0; i < sizeof given / sizeof *given; i++) {
        TH_REQUIRE(given[i] >= 0 && given[i] <= INT_MAX, TH_PLAIN,
                   "cuBLAS cannot take a size of %ld", given[i]);
        *narrow[i] = (int)given[i];
    }
    return thc_current_blas_handle(state, &p->handle);
}

#define RUN(preparation, call) th_check((preparation) == TH_OK ? thc_cublas(call) : TH_FAILED)
#define PREPARE prepare(&p, state, transa, transb, m, n, k, lda, ldb, ldc, count)

#define DEFINE_BATCHED(P, T) \
    void THCudaBlas_##P##gemmBatched(THCState *state, char transa, char transb, long m, long n, \
                                     long k, T alpha, const T **a, long lda, const T **b, \
                                     long ldb, T beta, T **c, long ldc, long count) { \
        product p; \
        RUN(PREPARE, cublas##P##gemmBatched(p.handle, p.a_op, p.b_op, p.m, p.n, p.k, &alpha, a, \
                                            p.lda, b, p.ldb, &beta, c, p.ldc, p.count)); \
    } \
    void THCudaBlas_##P##gemmStridedBatched(THCState *state, char transa, char transb, long m, \
                                            long n, long k, T alpha, const T *a, long lda, \
                                            long a_stride, const T *b, long ldb, long b_stride, \
                                            T beta, T *c, long ldc, long c_stride, long count) { \
        product p; \
        RUN(PREPARE, cublas##P##gemmStridedBatched(p.handle, p.a_op, p.b_op, p.m, p.n, p.k, \
                                                   &alpha, a, p.lda, a_stride, b, p.ldb, b_stride, \
                                                   &beta, c, p.ldc, c_stride, p.count)); \
    } \
    void THCudaBlas_##P##getrf(THCState *state, int n, T **a, int lda, int *pivots, int *info, \
                               int count) { \
        cublasHandle_t handle; \
        RUN(thc_current_blas_handle(state, &handle), \
            cublas##P##getrfBatched(handle, n, a, lda, pivots, info, count)); \
    } \
    void THCudaBlas_##P##getrs(THCState *state, char trans, int n, int columns, const T **a, \
                               int lda, int *pivots, T **b, int ldb, int *info, int count) { \
        product p; \
        RUN(prepare(&p, state, trans, 'n', n, columns, n, lda, ldb, ldb, count), \
            cublas##P##getrsBatched(p.handle, p.a_op, n, columns, a, p.lda, pivots, b, p.ldb, \
                                    info, count)); \
    } \
    void THCudaBlas_##P##getri(THCState *state, int n, const T **a, int lda, int *pivots, T **c, \
                               int ldc, int *info, int count) { \
        cublasHandle_t handle; \
        RUN(thc_current_blas_handle(state, &handle), \
            cublas##P##getriBatched(handle, n, a, lda, pivots, c, ldc, info, count)); \
    }
DEFINE_BATCHED(S, float)
DEFINE_BATCHED(D, double)
