#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_DEVICES = 2, MAX_UPLOADS = 64 };

static void *streams[MAX_DEVICES];
wick_context on_streams = {.streams = streams};
int device_count;

static struct {
    wick_view view;
    void *block;
} uploads[MAX_UPLOADS];
static int upload_count;

static void start(void) {
    OK(wick_cuda_start(&device_count));
    device_count = device_count < MAX_DEVICES ? device_count : MAX_DEVICES;
    for (int i = device_count - 1; i >= 0; i--) {
        CUDA_OK(cudaSetDevice(i));
        CUDA_OK(cudaStreamCreateWithFlags((cudaStream_t *)&streams[i], cudaStreamNonBlocking));
    }
}

void use_devices(TCase *tests) {
    /* CUDA does not survive a fork, and Check forks for each test. So a child asks. */
    if (fork() == 0) {
        struct cudaDeviceProp properties;
        cudaError_t error = cudaGetDeviceProperties(&properties, 0);
        printf("Device: %s\n", error == cudaSuccess ? properties.name : cudaGetErrorString(error));
        exit(EXIT_SUCCESS);
    }
    wait(NULL);
    tcase_add_checked_fixture(tests, start, free_uploads);
}

wick_device random_device(void) {
    return WICK_CUDA(random_in(0, device_count - 1));
}

static void move(void *to, const void *from, size_t bytes, wick_device device) {
    CUDA_OK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streams[device - 1]));
    CUDA_OK(cudaStreamSynchronize(streams[device - 1]));
}

static ptrdiff_t offset_of(const array *host) {
    return (unsigned char *)host->view.data - host->block;
}

const wick_view *upload(const array *host, wick_device device) {
    REQUIRE(upload_count < MAX_UPLOADS, "too many uploads");
    void **block = &uploads[upload_count].block;
    wick_view *view = &uploads[upload_count++].view;
    CUDA_OK(cudaSetDevice(device - 1));
    CUDA_OK(cudaMalloc(block, host->bytes));
    CUDA_OK(cudaSetDevice(0));
    move(*block, host->block, host->bytes, device);
    *view = host->view;
    view->data = (char *)*block + offset_of(host);
    view->device = device;
    return view;
}

void download(array *host, const wick_view *view) {
    move(host->block, (char *)view->data - offset_of(host), host->bytes, view->device);
}

void free_uploads(void) {
    while (upload_count > 0)
        CUDA_OK(cudaFree(uploads[--upload_count].block));
}
