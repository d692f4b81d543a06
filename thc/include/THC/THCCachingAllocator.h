/* Device memory that is kept for reuse, since cudaFree waits for the device. */
#ifndef THC_DEVICE_ALLOCATOR_INC
#define THC_DEVICE_ALLOCATOR_INC

#include "THCGeneral.h"
#include "THCStream.h"

/* @PROTOTYPES@ */

#if defined(__cplusplus) && __cplusplus >= 201103L
#include <mutex>

/* The cache holds it while it calls cudaFree. */
THC_API std::mutex *THCCachingAllocator_getCudaFreeMutex();
#endif

#endif
