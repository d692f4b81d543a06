// TH's errors and BLAS, on PyTorch 2. An error is a c10::Error.
#pragma once

#include "../wick-pytorch.h"

#include <ATen/ATen.h>

#include <cstdarg>
#include <cstdio>
#include <string>

namespace wick_pytorch {

inline std::string formatted(const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

// A column-major array as a tensor of rows x columns, after any transposition.
template <class T>
at::Tensor matrix(at::DeviceType device, const T *data, char trans, int64_t rows, int64_t columns,
                  int64_t leading) {
    const bool turned = trans != 'n' && trans != 'N';
    return at::from_blob(const_cast<T *>(data), {rows, columns},
                         {turned ? leading : 1, turned ? 1 : leading},
                         at::device(device).dtype<T>());
}

template <class T, at::DeviceType device>
void gemm(char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha, const T *a,
          int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc) {
    matrix(device, c, 'n', m, n, ldc)
        .addmm_(matrix(device, a, transa, m, k, lda), matrix(device, b, transb, k, n, ldb), beta,
                alpha);
}

template <class T, at::DeviceType device>
void gemv(char trans, int64_t m, int64_t n, T alpha, const T *a, int64_t lda, const T *x,
          int64_t incx, T beta, T *y, int64_t incy) {
    if (trans != 'n' && trans != 'N')
        std::swap(m, n);
    matrix(device, y, 't', m, 1, incy)
        .squeeze(1)
        .addmv_(matrix(device, a, trans, m, n, lda), matrix(device, x, 't', n, 1, incx).squeeze(1),
                beta, alpha);
}

} // namespace wick_pytorch

#define THError(...) TORCH_CHECK(false, ::wick_pytorch::formatted(__VA_ARGS__))
#define THArgCheck(condition, argument, ...) \
    TORCH_CHECK(condition, "invalid argument ", argument, ": ", \
                ::wick_pytorch::formatted(__VA_ARGS__))
#define THAssert(condition) TORCH_CHECK(condition)

#define THFloatBlas_gemm ::wick_pytorch::gemm<float, at::kCPU>
#define THFloatBlas_gemv ::wick_pytorch::gemv<float, at::kCPU>
#define THDoubleBlas_gemm ::wick_pytorch::gemm<double, at::kCPU>
#define THDoubleBlas_gemv ::wick_pytorch::gemv<double, at::kCPU>
