/* Streams with a reference count. */
#ifndef THC_STREAM_INC
#define THC_STREAM_INC

#include "THCGeneral.h"

struct THCStream {
    cudaStream_t stream;
    int device;
    int refcount;
};

/* @PROTOTYPES@ */

#endif
