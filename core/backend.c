#include "internal.h"

static const wick_backend *cuda_backend;

wick_status wick_register_cuda_backend(const wick_backend *backend) {
    if (backend->version != WICK_BACKEND_VERSION)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "the backend has version %d, and this core needs %d", backend->version,
                         WICK_BACKEND_VERSION);
    cuda_backend = backend;
    return WICK_OK;
}

wick_status wk_fail_to_serve(wick_device device) {
    wick_fail(WICK_BAD_DEVICE, WICK_NO_OPERAND,
              device == WICK_NOWHERE ? "a tensor no longer fits its storage, which has shrunk"
              : cuda_backend         ? "there is no CUDA device %d"
                                     : "no backend is loaded for CUDA device %d",
              device - 1);
    return WICK_BAD_DEVICE;
}

wick_status wk_backend_of(const wick_backend **backend, wick_device device) {
    bool served = cuda_backend && device > 0 && device <= cuda_backend->devices;
    *backend = device == WICK_CPU ? &wk_cpu_backend : served ? cuda_backend : NULL;
    return *backend ? WICK_OK : wk_fail_to_serve(device);
}

const char *wick_version(void) {
    return PACKAGE_VERSION;
}
