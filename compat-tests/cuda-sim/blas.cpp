// The part of cuBLAS that Wick calls.
#include "simulator.h"

#include <cublas_v2.h>
#include <wick/lapack.h>

#include <algorithm>

using namespace simulator;

struct cublasContext {
    int device;
    cudaStream_t stream;
};

static cublasStatus_t defer_on(cublasHandle_t handle, std::initializer_list<const void *> arrays,
                               std::function<void()> work) {
    EXCLUSIVELY;
    if (handle->device != current_device || device_of(handle->stream) != current_device)
        fault("a cuBLAS handle or its stream belongs to another device");
    require_on_device(arrays);
    defer(handle->stream, std::move(work));
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    *handle = new cublasContext{current_device, nullptr};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    delete handle;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t status) {
    return status == CUBLAS_STATUS_SUCCESS         ? "CUBLAS_STATUS_SUCCESS"
           : status == CUBLAS_STATUS_NOT_SUPPORTED ? "CUBLAS_STATUS_NOT_SUPPORTED"
                                                   : "CUBLAS_STATUS_INVALID_VALUE";
}

namespace {

struct Matrices {
    const void *data;
    int64_t leading, stride;
    bool transposed;

    template <class T> T &at(int64_t member, int64_t row, int64_t column) const {
        return static_cast<T *>(
            const_cast<void *>(data))[member * stride + (transposed ? column + row * leading
                                                                    : row + column * leading)];
    }

    bool holds(int rows, int columns) const {
        return leading >= std::max(transposed ? columns : rows, 1);
    }
};

struct Product {
    Matrices a, b, c;
    int m, n, k, count;
    double alpha, beta;

    template <class T> void compute() const {
        for (int member = 0; member < count; member++) {
            for (int64_t at = 0; at < int64_t{m} * n; at++) {
                double sum = 0;
                for (int i = 0; i < k; i++)
                    sum += static_cast<double>(a.at<T>(member, at % m, i)) *
                           static_cast<double>(b.at<T>(member, i, at / m));
                T &out = c.at<T>(member, at % m, at / m);
                out =
                    static_cast<T>(alpha * sum + (beta == 0 ? 0 : beta * static_cast<double>(out)));
            }
        }
    }
};

} // namespace

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t a_op,
                                          cublasOperation_t b_op, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, long long a_stride, const void *b,
                                          cudaDataType b_type, int ldb, long long b_stride,
                                          const void *beta, void *c, cudaDataType type, int ldc,
                                          long long c_stride, int count,
                                          cublasComputeType_t compute, cublasGemmAlgo_t) {
    const bool wide = type == CUDA_R_64F;
    if (a_type != type || b_type != type ||
        compute != (wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    const auto scalar = [=](const void *value) {
        return wide ? *static_cast<const double *>(value) : *static_cast<const float *>(value);
    };
    const Product p{{a, lda, a_stride, a_op != CUBLAS_OP_N},
                    {b, ldb, b_stride, b_op != CUBLAS_OP_N},
                    {c, ldc, c_stride, false},
                    m,
                    n,
                    k,
                    count,
                    scalar(alpha),
                    scalar(beta)};
    if (std::min({m, n, k, count}) < 0 || !p.a.holds(m, k) || !p.b.holds(k, n) || !p.c.holds(m, n))
        return CUBLAS_STATUS_INVALID_VALUE;
    return defer_on(handle, {a, b, c}, [=] {
        wide ? p.compute<double>() : type == CUDA_R_32F ? p.compute<float>() : p.compute<__half>();
    });
}

#define TRSM(name, T, dtype) \
    cublasStatus_t name(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, \
                        cublasOperation_t op, cublasDiagType_t diagonal, int m, int n, \
                        const T *alpha, const T *a, int lda, T b[], int ldb) { \
        if (side != CUBLAS_SIDE_LEFT || *alpha != 1) \
            return CUBLAS_STATUS_NOT_SUPPORTED; \
        if (std::min(lda, ldb) < std::max(m, 1)) \
            return CUBLAS_STATUS_INVALID_VALUE; \
        return defer_on(handle, {a, b}, [=] { \
            int info; \
            wick_lapack_trtrs( \
                dtype, fill == CUBLAS_FILL_MODE_LOWER ? 'L' : 'U', op == CUBLAS_OP_N ? 'N' : 'T', \
                diagonal == CUBLAS_DIAG_UNIT ? 'U' : 'N', m, n, (void *)a, lda, b, ldb, &info); \
        }); \
    }
TRSM(cublasStrsm, float, WICK_F32)
TRSM(cublasDtrsm, double, WICK_F64)
