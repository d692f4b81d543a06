// PyTorch's own header of this name has lost these two.
#pragma once

#include "../wick-pytorch.h"

#include <c10/macros/Macros.h>

#ifdef __CUDACC__
#include <ATen/cuda/DeviceUtils.cuh>
#endif

template <class T> C10_HOST_DEVICE inline T THCCeilDiv(T a, T b) {
    return (a + b - 1) / b;
}

template <class T> C10_HOST_DEVICE inline T THCRoundUp(T a, T b) {
    return THCCeilDiv(a, b) * b;
}
