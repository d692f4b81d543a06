// The backend's table, its devices and its memory.
#include "run.cuh"

#include <wick/cuda.h>

namespace wk {

wick_status check(cudaError_t error, const char *what) {
    if (error == cudaSuccess)
        return WICK_OK;
    cudaGetLastError(); // so that the next call starts clean
    const bool no_device = error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver ||
                           error == cudaErrorInvalidDevice;
    const wick_status status = no_device                            ? WICK_BAD_DEVICE
                               : error == cudaErrorMemoryAllocation ? WICK_OUT_OF_MEMORY
                                                                    : WICK_DEVICE_FAILURE;
    wick_fail(status, WICK_NO_OPERAND, "CUDA: %s, from %s", cudaGetErrorString(error), what);
    return status;
}

Run::Run(const wick_context *given, wick_device device)
    : caller(given), context(given ? *given : wick_context{}), scope(), device(device),
      stream(static_cast<cudaStream_t>(wk_stream_of(given, device))) {
    context.conventions = 0;
    scope.context = &context;
    int current = -1;
    status = check(cudaGetDevice(&current), "finding the current device");
    if (status == WICK_OK && current != device - 1) {
        status = check(cudaSetDevice(device - 1), "choosing the device");
        previous = current;
    }
    if (status == WICK_OK)
        status =
            check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device - 1),
                  "counting processors");
}

Run::~Run() {
    wk_scope_end(&scope);
    if (previous >= 0)
        cudaSetDevice(previous);
}

static void *allocate_storage(void *, wick_device device, void *, size_t bytes) {
    const Run run(nullptr, device);
    void *block = nullptr;
    return run.status == WICK_OK && check(cudaMalloc(&block, bytes), "cudaMalloc") == WICK_OK
               ? block
               : nullptr;
}

static void release_storage(void *, wick_device device, void *, void *block) {
    const Run run(nullptr, device);
    cudaFree(block);
}

// Temporaries come from the device's pool, in stream order, so they cost no sync and no cudaMalloc.
static void *allocate_scratch(void *, wick_device device, void *stream, size_t bytes) {
    const Run run(nullptr, device);
    void *block = nullptr;
    return run.status == WICK_OK &&
                   check(cudaMallocAsync(&block, bytes, static_cast<cudaStream_t>(stream)),
                         "cudaMallocAsync") == WICK_OK
               ? block
               : nullptr;
}

static void release_scratch(void *, wick_device device, void *stream, void *block) {
    const Run run(nullptr, device);
    cudaFreeAsync(block, static_cast<cudaStream_t>(stream));
}

// Only element-wise kernels take a host constant by value. For the others it moves to the device.
template <Driver driver>
wick_status on_device(const wick_context *context, const wick_call *given, wick_dtype dtype) {
    const wick_op_info &info = *wick_op_describe(given->op);
    Run run(context, given->operand[given->operand[0] ? 0 : 1]->device);
    WK_TRY(run.status);
    wick_call call = *given;
    wick_view moved[WICK_MAX_OPERANDS];
    for (int i = info.outputs; i < info.operand_count && info.kind != WICK_KIND_MAP; i++) {
        if (!call.operand[i] || call.operand[i]->device != WICK_CPU)
            continue;
        moved[i] = *call.operand[i];
        moved[i].device = run.device;
        WK_TRY(wk_allocate_on(&run.scope, run.device, &moved[i].data, 1, sizeof(wk_element)));
        WK_TRY(convert(run, moved[i], *call.operand[i]));
        call.operand[i] = &moved[i];
    }
    return driver(run, call, dtype);
}

static wick_status on_device_as_float(const wick_context *context, const wick_call *call,
                                      wick_dtype dtype) {
    return dtype == WICK_F16 ? wk_via_float(context, call, on_device<linalg>)
                             : on_device<linalg>(context, call, dtype);
}

static wick_backend make_backend(int devices) {
    wick_backend table{};
    table.version = WICK_BACKEND_VERSION;
    table.devices = devices;
    table.memory = {allocate_storage, release_storage, nullptr};
    table.scratch = {allocate_scratch, release_scratch, nullptr};
    table.copy = copy;
    table.driver[WICK_KIND_MAP] = on_device<map>;
    table.driver[WICK_KIND_REDUCE] = on_device<reduce>;
    table.driver[WICK_KIND_SCAN] = on_device<scan>;
    table.driver[WICK_KIND_HISTOGRAM] = on_device<histogram>;
    table.driver[WICK_KIND_SORT] = on_device<sort>;
    table.driver[WICK_KIND_INDEX] = on_device<index>;
    table.driver[WICK_KIND_MASK] = on_device<mask>;
    table.driver[WICK_KIND_SEQUENCE] = on_device<sequence>;
    table.driver[WICK_KIND_TRIANGLE] = on_device<triangle>;
    table.driver[WICK_KIND_PRODUCT] = on_device<product>;
    table.driver[WICK_KIND_CONVOLUTION] = on_device<convolution>;
    table.driver[WICK_KIND_LINALG] = on_device_as_float;
    table.driver[WICK_KIND_RANDOM] = on_device<random>;
    table.driver[WICK_KIND_SAMPLE] = on_device<sample>;
    return table;
}

// By default a pool gives its memory back to the driver at every sync, and must fetch it again.
static wick_status keep_some_scratch(int ordinal) {
    cudaMemPool_t pool;
    uint64_t kept = 0;
    WK_CUDA(cudaDeviceGetDefaultMemPool(&pool, ordinal));
    WK_CUDA(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
    kept = std::max(kept, uint64_t{256} << 20);
    return check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
                 "setting up the memory pool");
}

} // namespace wk

wick_status wick_cuda_start(int *devices) {
    *devices = 0;
    WK_TRY(wk::check(cudaGetDeviceCount(devices), "looking for devices"));
    for (int ordinal = 0; ordinal < *devices; ordinal++)
        WK_TRY(wk::keep_some_scratch(ordinal));
    static const wick_backend backend = wk::make_backend(*devices);
    return wick_register_cuda_backend(&backend);
}

wick_status wick_cuda_wait(const wick_context *context, wick_device device) {
    if (device == WICK_CPU)
        return WICK_OK;
    const wk::Run run(context, device);
    WK_TRY(run.status);
    return wk::check(cudaStreamSynchronize(run.stream), "a kernel");
}

wick_status wick_cuda_spin(const wick_context *context, wick_device device, int64_t cycles) {
    const wk::Run run(context, device);
    WK_TRY(run.status);
    return wk::for_each(run, 1, [=] __device__(int64_t) {
        for (const int64_t start = clock64(); clock64() - start < cycles;)
            continue;
    });
}
