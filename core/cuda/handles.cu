#include "handles.cuh"

#include <map>

namespace wk {

wick_status check(cublasStatus_t status, const char *what) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return WICK_OK;
    return wick_fail(
        status == CUBLAS_STATUS_ALLOC_FAILED ? WICK_OUT_OF_MEMORY : WICK_DEVICE_FAILURE,
        WICK_NO_OPERAND, "cuBLAS: %s, from %.40s", cublasGetStatusString(status), what);
}

wick_status check(cusolverStatus_t status, const char *what) {
    if (status == CUSOLVER_STATUS_SUCCESS)
        return WICK_OK;
    return wick_fail(status == CUSOLVER_STATUS_ALLOC_FAILED ? WICK_OUT_OF_MEMORY
                                                            : WICK_DEVICE_FAILURE,
                     WICK_NO_OPERAND, "cuSOLVER: error %d, from %.40s", status, what);
}

template <class Handle, auto destroy> struct Handles {
    std::map<wick_device, Handle> of_device;

    ~Handles() {
        for (const auto &entry : of_device)
            if (entry.second)
                destroy(entry.second);
    }
};

wick_status blas_handle(const Run &run, cublasHandle_t *handle) {
    static thread_local Handles<cublasHandle_t, cublasDestroy> handles;
    *handle = static_cast<cublasHandle_t>(run.context.blas);
    if (!*handle) {
        if (!handles.of_device[run.device])
            WK_CUDA(cublasCreate(&handles.of_device[run.device]));
        *handle = handles.of_device[run.device];
    }
    return check(cublasSetStream(*handle, run.stream), "cublasSetStream");
}

wick_status solver_handle(const Run &run, cusolverDnHandle_t *handle) {
    static thread_local Handles<cusolverDnHandle_t, cusolverDnDestroy> handles;
    if (!handles.of_device[run.device])
        WK_CUDA(cusolverDnCreate(&handles.of_device[run.device]));
    *handle = handles.of_device[run.device];
    return check(cusolverDnSetStream(*handle, run.stream), "cusolverDnSetStream");
}

} // namespace wk
