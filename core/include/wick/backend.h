/* The table through which the core reaches a kind of device. */
#ifndef WICK_BACKEND_H
#define WICK_BACKEND_H

#include <wick/dispatch.h>

WICK_BEGIN_DECLARATIONS

enum { WICK_BACKEND_VERSION = 1 };

/* A driver gets a call that has passed its checks and has a non-empty output. Its inputs do not
 * overlap its outputs, except for being the very same view where the kind works in place. `dtype`
 * is the one that the op works in. A host input of rank 0 may accompany operands on any device. */
typedef wick_status wick_driver(const wick_context *context, const wick_call *call,
                                wick_dtype dtype);

typedef struct wick_backend {
    int version;            /* WICK_BACKEND_VERSION */
    int devices;            /* how many it serves */
    wick_allocator memory;  /* for storages, which belong to no stream */
    wick_allocator scratch; /* for temporaries */
    /* Also serves copies between this backend's devices and the host. */
    wick_status (*copy)(const wick_context *context, const wick_view *out, const wick_view *source);
    wick_driver *driver[WICK_KIND_COUNT]; /* NULL where the backend lacks a kind */
} wick_backend;

/* Makes `backend`, which must stay valid, serve every WICK_CUDA(n). Call it before any such use. */
wick_status wick_register_cuda_backend(const wick_backend *backend);

WICK_END_DECLARATIONS

#endif
