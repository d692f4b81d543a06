#ifndef THC_GENERIC_FILE
#define THC_GENERIC_FILE "generic/THCStorage.h"
#else

/* The flags are those of TH's storages. */
typedef struct THCStorage {
    real *data;
    ptrdiff_t size;
    int refcount;
    char flag;
    THCDeviceAllocator *allocator;
    void *allocatorContext;
    struct THCStorage *view;
    int device;
} THCStorage;

/* @PROTOTYPES@ */

#endif
