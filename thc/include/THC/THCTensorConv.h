/* Convolutions of float tensors. */
#ifndef TH_CUDA_TENSOR_CONV_INC
#define TH_CUDA_TENSOR_CONV_INC

#include "THCTensor.h"

/* @PROTOTYPES@ */

#endif
