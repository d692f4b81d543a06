/* Copies between tensors, wherever they are. */
#ifndef TH_CUDA_TENSOR_COPY_INC
#define TH_CUDA_TENSOR_COPY_INC

#include "THCStream.h"
#include "THCTensor.h"

#include "generic/THCTensorCopy.h"
#include "THCGenerateAllTypes.h"

#include "generic/THCTensorCopy.h"
#include "THCGenerateBoolType.h"

#endif
