/* Arrays on a CUDA device, for tests that run alike on a GPU and on the simulator. */
#ifndef CORE_TESTS_DEVICE_H
#define CORE_TESTS_DEVICE_H

#include "../support.h"

#include <cuda_runtime_api.h>
#include <wick/cuda.h>

#define CUDA_OK(call) REQUIRE((call) == cudaSuccess, "%s failed", #call)

/* It has a stream of its own on each device, which waits for no other. */
extern wick_context on_streams;
extern int device_count;

/* Adds the fixture that sets those up, and prints what the tests run on. */
void use_devices(TCase *tests);

wick_device random_device(void);

/* The array's whole block, sentinels too, on a device. It goes there by the runtime alone. */
const wick_view *upload(const array *host, wick_device device);

/* Waits for the view's stream only, and brings the block back into the array it came from. */
void download(array *host, const wick_view *view);

/* Frees what was uploaded. */
void free_uploads(void);

#endif
