/* Times THC on the current device, and prints tab-separated lines for report.py. */
#include <THC.h>
#include <err.h>

enum { ROUNDS = 5 };

static THCState *state;
static THCudaTensor *a, *b, *out, *turned, *reduced;
static THCudaHalfTensor *halves;
static THCudaLongTensor *indices, *rows;
static size_t bytes;

/* A name, how many times `bytes` it reads and writes (0 if that says little), and the call. */
// clang-format off
#define CASES(X) \
    X(memcpy, 2, cudaMemcpyAsync(out->storage->data, a->storage->data, bytes, \
                                 cudaMemcpyDeviceToDevice, NULL)) \
    X(copy, 2, THCudaTensor_copy(state, out, a)) \
    X(copy_transposed, 2, THCudaTensor_copy(state, out, turned)) \
    X(copy_to_half, 1.5, THCudaHalfTensor_copyCudaFloat(state, halves, a)) \
    X(fill, 1, THCudaTensor_fill(state, out, 1)) \
    X(cadd, 3, THCudaTensor_cadd(state, out, a, 2, b)) \
    X(mul, 2, THCudaTensor_mul(state, out, a, 2)) \
    X(tanh, 2, THCudaTensor_tanh(state, out, a)) \
    X(sumall, 1, THCudaTensor_sumall(state, a)) \
    X(sum_dim0, 1, THCudaTensor_sum(state, reduced, a, 0, 0)) \
    X(sum_dim1, 1, THCudaTensor_sum(state, reduced, a, 1, 0)) \
    X(max_dim1, 1, THCudaTensor_max(state, reduced, indices, a, 1, 0)) \
    X(cumsum_dim1, 2, THCudaTensor_cumsum(state, out, a, 1)) \
    X(index_select_rows, 2, THCudaTensor_indexSelect(state, out, a, 0, rows)) \
    X(sort_rows, 0, THCudaTensor_sort(state, out, indices, a, 1, 0)) \
    X(topk_10_rows, 0, THCudaTensor_topk(state, reduced, indices, a, 10, 1, 1, 1)) \
    X(uniform, 1, THCudaTensor_uniform(state, out, 0, 1)) \
    X(addmm, 0, THCudaTensor_addmm(state, out, 0, out, 1, a, b))
// clang-format on

#define DEFINE(name, passes, call) \
    static void run_##name(void) { \
        call; \
    }
CASES(DEFINE)

static double time_batch(void (*run)(void), long times) {
    struct timespec start, end;
    THCudaCheck(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < times; i++)
        run();
    THCudaCheck(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
}

static void measure(const char *name, double passes, void (*run)(void)) {
    long times = 1;
    double best = INFINITY;
    run();
    while (time_batch(run, times) < 0.02)
        times *= 2;
    for (int round = 0; round < ROUNDS; round++)
        best = fmin(best, time_batch(run, times) / (double)times);
    printf("%s\t%.2f\t%.4g\n", name, best * 1e6, passes * (double)bytes / best * 1e-9);
}

int main(int argc, char **argv) {
    long side = argc > 1 ? strtol(argv[1], NULL, 10) : 8192;
    if (argc > 2 || side < 10)
        errx(2, "usage: device [SIDE], for matrices of SIDE x SIDE floats; SIDE is 10 or more");
    state = THCState_alloc();
    THCState_setDeviceAllocator(state, THCCachingAllocator_get());
    THCudaInit(state);
    bytes = (size_t)(side * side) * sizeof(float);
    a = THCudaTensor_newWithSize2d(state, side, side);
    THCudaTensor_uniform(state, a, -1, 1);
    b = THCudaTensor_newClone(state, a);
    out = THCudaTensor_newClone(state, a);
    turned = THCudaTensor_newTranspose(state, a, 0, 1);
    reduced = THCudaTensor_new(state);
    halves = THCudaHalfTensor_newWithSize2d(state, side, side);
    indices = THCudaLongTensor_new(state);
    rows = THCudaLongTensor_new(state);
    THCudaLongTensor_range(state, rows, side, 1, -1);

    printf("%s\t%ld\n", THCState_getCurrentDeviceProperties(state)->name, side);
#define MEASURE(name, passes, call) measure(#name, passes, run_##name);
    CASES(MEASURE)
}
