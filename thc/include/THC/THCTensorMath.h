/* Computing with tensors. They must be on the current device, whose current stream does the work.
 */
#ifndef TH_CUDA_TENSOR_MATH_INC
#define TH_CUDA_TENSOR_MATH_INC

#include "THCTensor.h"

#include "generic/THCTensorMath.h"
#include "THCGenerateAllTypes.h"

#include "generic/THCTensorMath.h"
#include "THCGenerateBoolType.h"

/* @PROTOTYPES@ */

/* For clients from before reductions took `keepdim`. */
#ifdef TH_NO_KEEPDIM
#include "THCNoKeepdim.h"
#endif

#endif
