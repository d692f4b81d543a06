/* What must hold of a tensor after any call, even one that failed. */
#ifndef COMPAT_VALIDITY_H
#define COMPAT_VALIDITY_H

#include <TH.h>
#include <stdbool.h>

/* Tensors of every type have the layout of a byte tensor. */
static inline bool fits_its_storage(const THByteTensor *tensor) {
    __int128 last = tensor->storageOffset, count = 1;
    for (int d = 0; d < tensor->nDimension; d++) {
        long size = tensor->size[d], stride = tensor->stride[d];
        if (size <= 0 || (size > 1 && stride < 0) || (count *= size) > LONG_MAX)
            return false;
        last += (__int128)(size - 1) * stride;
    }
    return tensor->nDimension == 0 ||
           (tensor->storage && tensor->storageOffset >= 0 && last < tensor->storage->size);
}

#endif
