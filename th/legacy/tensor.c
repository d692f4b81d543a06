#include "legacy/tensor.h"

#include "legacy/memory.h"

_Static_assert(sizeof(th_tensor) == sizeof(THFloatTensor) &&
                   offsetof(th_tensor, flag) == offsetof(THFloatTensor, flag),
               "one layout");

void th_clear(th_tensor *tensor) {
    void (*release)(void *) =
        tensor->nDimension * sizeof(long) <= TH_UNCOUNTED_BYTES / 2 ? free : th_release;
    release(tensor->size);
    release(tensor->stride);
    th_storage_free(tensor->storage);
}

th_status th_adopt(th_status built, th_tensor *fresh, th_tensor **result) {
    if (built != TH_OK || th_allocate_small((void **)result, sizeof **result) != TH_OK) {
        th_clear(fresh);
        return TH_FAILED;
    }
    **result = *fresh;
    return TH_OK;
}

void th_free(th_tensor *tensor) {
    if (!tensor || !(tensor->flag & TH_TENSOR_REFCOUNTED) || !th_release_count(&tensor->refcount))
        return;
    th_tensor last = *tensor;
    free(tensor);
    th_clear(&last);
}

THDescBuff th_describe_size(const th_tensor *tensor) {
    return _THSizeDesc(tensor->size, tensor->nDimension);
}

THDescBuff th_describe(const th_tensor *tensor) {
    THDescBuff out = {"torch.xTensor of size "};
    size_t used = strlen(out.str);
    for (int d = 0; d < tensor->nDimension && used < sizeof out.str; d++)
        used += (size_t)snprintf(out.str + used, sizeof out.str - used, "%s%ld", d ? "x" : "",
                                 tensor->size[d]);
    if (used >= sizeof out.str)
        memcpy(out.str + sizeof out.str - sizeof "...", "...", sizeof "...");
    return out;
}

th_status th_list_dimensions(const th_tensor *tensor, bool strides, th_storage **result) {
    return th_storage_of(WICK_I64, tensor->nDimension, strides ? tensor->stride : tensor->size,
                         result);
}
