/* Making a THCDeviceTensor of a tensor. */
#ifndef THC_DEVICE_TENSOR_UTILS_INC
#define THC_DEVICE_TENSOR_UTILS_INC

#include "THCDeviceTensor.cuh"
#include "THCTensor.h"

#include <limits>

/* The tensor must have Dim dimensions, and be small enough for IndexT. */
template <typename T, int Dim, typename IndexT = int,
          template <typename> class PtrTraits = DefaultPtrTraits, typename Tensor>
THCDeviceTensor<T, Dim, IndexT, PtrTraits> toDeviceTensor(THCState *, Tensor *t) {
    if (!t || t->nDimension != Dim) {
        THError("toDeviceTensor needs a tensor of %d dimensions", Dim);
        return {};
    }
    IndexT size[Dim], stride[Dim];
    for (int d = 0; d < Dim; d++) {
        if (static_cast<unsigned long>(THMax(t->size[d], t->stride[d])) >
            std::numeric_limits<IndexT>::max())
            THError("the tensor is too large for the index type of its THCDeviceTensor");
        size[d] = t->size[d];
        stride[d] = t->stride[d];
    }
    return {reinterpret_cast<T *>(t->storage->data + t->storageOffset), size, stride};
}

/* The same for any rank: sizes of 1 are added in front, or the first dimensions are joined. */
template <typename T, int Dim, typename IndexT = int,
          template <typename> class PtrTraits = DefaultPtrTraits, int Rank = 1>
THCDeviceTensor<T, Dim, IndexT, PtrTraits> toDeviceTensorCast(THCState *state, THCudaTensor *t) {
    if constexpr (Rank < 10) {
        if (t && t->nDimension > Rank)
            return toDeviceTensorCast<T, Dim, IndexT, PtrTraits, Rank + 1>(state, t);
    }
    const auto whole = toDeviceTensor<T, Rank, IndexT, PtrTraits>(state, t);
    if constexpr (Rank <= Dim)
        return whole.template upcastOuter<Dim>();
    else
        return whole.template downcastOuter<Dim>();
}

#endif
