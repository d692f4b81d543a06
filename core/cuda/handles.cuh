// The handles of cuBLAS and cuSOLVER: one for each thread and device, made when first needed.
#pragma once

#include "run.cuh"

#include <cublas_v2.h>
#include <cusolverDn.h>

namespace wk {

wick_status check(cublasStatus_t status, const char *what);
wick_status check(cusolverStatus_t status, const char *what);

// Each is set to the run's stream. The caller's own cuBLAS handle comes first.
wick_status blas_handle(const Run &run, cublasHandle_t *handle);
wick_status solver_handle(const Run &run, cusolverDnHandle_t *handle);

} // namespace wk
