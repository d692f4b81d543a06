#ifndef THC_GENERIC_FILE
#define THC_GENERIC_FILE "generic/THCTensor.h"
#else

typedef struct THCTensor {
    long *size;
    long *stride;
    int nDimension;
    THCStorage *storage;
    ptrdiff_t storageOffset;
    int refcount;
    char flag;
} THCTensor;

/* @PROTOTYPES@ */

#endif
