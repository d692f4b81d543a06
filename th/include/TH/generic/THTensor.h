#ifndef TH_GENERIC_FILE
#define TH_GENERIC_FILE "generic/THTensor.h"
#else

#define TH_TENSOR_REFCOUNTED 1 /* retain and free count, and the last free releases the tensor */

/* Clients may write any field. `size` and `stride` are separate blocks from THAlloc. A tensor with
 * no dimensions is empty. */
typedef struct THTensor {
    long *size;
    long *stride;
    int nDimension;
    THStorage *storage;
    ptrdiff_t storageOffset;
    int refcount;
    char flag;
} THTensor;

/* @PROTOTYPES@ */

#endif
