// The simulator catches the mistakes that it is there for. Each test runs with and without one.
#include "cuda/run.cuh"

#include <check.h>

#include <csignal>
#include <vector>

constexpr unsigned THREADS = 64;

static int *on_device(int device = 0) {
    int *block;
    cudaSetDevice(device);
    cudaMalloc(&block, THREADS * sizeof *block);
    cudaSetDevice(0);
    return block;
}

static std::vector<int> fetch(const int *block, bool waits = true) {
    std::vector<int> host(THREADS);
    cudaMemcpyAsync(host.data(), block, THREADS * sizeof *block, cudaMemcpyDeviceToHost, nullptr);
    if (waits)
        cudaStreamSynchronize(nullptr);
    return host;
}

// Each thread reads what its neighbour on one side wrote to shared memory.
static void pass_along(cudaStream_t stream, int *out, unsigned side = 1, bool barrier = true) {
    simulator::launch(stream, 1, THREADS, THREADS * sizeof *out, true, [=] {
        int *shared = wk::shared_memory<int>();
        shared[threadIdx.x] = 1;
        if (barrier)
            __syncthreads();
        out[threadIdx.x] = shared[(threadIdx.x + side) % THREADS];
    });
}

static bool is_right(const std::vector<int> &result) {
    return result == std::vector<int>(THREADS, 1);
}

START_TEST(a_removed_barrier_changes_the_result) {
    int *out = on_device();
    pass_along(nullptr, out, _i / 2 ? 1 : THREADS - 1, _i % 2);
    ck_assert_int_eq(is_right(fetch(out)), _i % 2);
}
END_TEST

START_TEST(a_removed_sync_changes_the_result) {
    int *out = on_device();
    pass_along(nullptr, out);
    ck_assert_int_eq(is_right(fetch(out, _i)), _i);
}
END_TEST

START_TEST(a_removed_event_changes_the_result) {
    int *out = on_device();
    cudaStream_t other;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&done, 0);
    pass_along(other, out);
    cudaEventRecord(done, other);
    if (_i)
        cudaStreamWaitEvent(nullptr, done, 0);
    ck_assert_int_eq(is_right(fetch(out)), _i);
}
END_TEST

START_TEST(the_host_cannot_read_device_memory) {
    int *out = on_device();
    pass_along(nullptr, out);
    ck_assert(is_right(fetch(out)));
    ck_assert_int_eq(*out, 1);
}
END_TEST

START_TEST(a_kernel_cannot_take_foreign_memory) {
    std::vector<int> host(THREADS);
    pass_along(nullptr, _i ? on_device(1) : host.data());
}
END_TEST

START_TEST(a_write_past_a_block_is_noticed) {
    int *out = on_device();
    pass_along(nullptr, out + 1);
    cudaFree(out);
}
END_TEST

START_TEST(a_divergent_barrier_is_noticed) {
    simulator::launch(nullptr, 1, THREADS, 0, true, [] {
        if (threadIdx.x > 0)
            __syncthreads();
    });
    cudaDeviceSynchronize();
}
END_TEST

extern "C" void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_removed_barrier_changes_the_result, 0, 4);
    tcase_add_loop_test(tests, a_removed_sync_changes_the_result, 0, 2);
    tcase_add_loop_test(tests, a_removed_event_changes_the_result, 0, 2);
    tcase_add_test_raise_signal(tests, the_host_cannot_read_device_memory, SIGSEGV);
    tcase_add_loop_test_raise_signal(tests, a_kernel_cannot_take_foreign_memory, SIGABRT, 0, 2);
    tcase_add_test_raise_signal(tests, a_write_past_a_block_is_noticed, SIGABRT);
    tcase_add_test_raise_signal(tests, a_divergent_barrier_is_noticed, SIGABRT);
}
