/* What clients use to sort with Thrust. */
#ifndef THC_TENSORSORT_CUH
#define THC_TENSORSORT_CUH

#include "THCApply.cuh"
#include "THCTensorMath.h"
#include "THCThrustAllocator.cuh"

#include <thrust/device_ptr.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

template <typename T> struct ThrustLTOp {
    __device__ bool operator()(const T &a, const T &b) const {
        return THCNumerics<T>::lt(a, b);
    }
};

template <typename T> struct ThrustGTOp {
    __device__ bool operator()(const T &a, const T &b) const {
        return THCNumerics<T>::gt(a, b);
    }
};

/* Orders row-major positions by the slice that they are in. */
struct SliceComp {
    const long sliceSize;
    SliceComp(long size) : sliceSize(size) {}
    __device__ bool operator()(const long &a, const long &b) const {
        return a / sliceSize < b / sliceSize;
    }
};

struct GlobalIndexToPerSliceIndex {
    const long sliceSize;
    GlobalIndexToPerSliceIndex(long size) : sliceSize(size) {}
    __device__ void operator()(long &position) const {
        position = position % sliceSize + TH_INDEX_BASE;
    }
};

/* Each element becomes its own index along `dim`. */
inline void THCudaLongTensor_fillSliceWithIndex(THCState *state, THCudaLongTensor *t, int dim) {
    const long length = THCudaLongTensor_size(state, t, dim);
    std::vector<long> stride(t->nDimension);
    stride[dim] = 1;
    THCudaLongTensor *indices = THCudaLongTensor_new(state);
    THCudaLongTensor_arange(state, indices, TH_INDEX_BASE, length + TH_INDEX_BASE, 1);
    THCudaLongTensor_resizeNd(state, indices, t->nDimension, t->size, stride.data());
    THCudaLongTensor_freeCopyTo(state, indices, t);
}

#endif
