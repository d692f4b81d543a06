/* Errors go to libTH's handlers. */
#include "call.h"

static void raise_at(const char *file, int line) {
    if (th_recorded.argument == TH_PLAIN)
        _THError(file, line, "%s", th_recorded.message);
    else
        _THArgCheck(file, line, 0, th_recorded.argument, "%s", th_recorded.message);
}

void th_raise(void) {
    raise_at("libTHC", 0);
}

th_status thc_cuda(cudaError_t error) {
    if (error == cudaSuccess)
        return TH_OK;
    cudaGetLastError(); /* so that the next call starts clean */
    return th_fail(TH_PLAIN, "cuda runtime error (%d) : %s", error, cudaGetErrorString(error));
}

th_status thc_cublas(cublasStatus_t status) {
    TH_REQUIRE(status == CUBLAS_STATUS_SUCCESS, TH_PLAIN, "cublas runtime error : %s",
               cublasGetStatusString(status));
    return TH_OK;
}

th_status thc_cusparse(cusparseStatus_t status) {
    TH_REQUIRE(status == CUSPARSE_STATUS_SUCCESS, TH_PLAIN, "cusparse runtime error : %s",
               cusparseGetErrorString(status));
    return TH_OK;
}

th_status thc_check_device(const THCState *state, int device) {
    TH_REQUIRE(device >= 0 && device < state->numDevices, TH_PLAIN,
               "%ld is not a device: there are %d", (long)device + TH_INDEX_BASE,
               state->numDevices);
    return TH_OK;
}

void __THCudaCheck(cudaError_t error, const char *file, const int line) {
    if (thc_cuda(error) != TH_OK)
        raise_at(file, line);
}

void __THCudaCheckWarn(cudaError_t error, const char *file, const int line) {
    if (thc_cuda(error) != TH_OK)
        fprintf(stderr, "THC warning: %s at %s:%d\n", th_recorded.message, file, line);
}

void __THCublasCheck(cublasStatus_t status, const char *file, const int line) {
    if (thc_cublas(status) != TH_OK)
        raise_at(file, line);
}

void __THCusparseCheck(cusparseStatus_t status, const char *file, const int line) {
    if (thc_cusparse(status) != TH_OK)
        raise_at(file, line);
}
