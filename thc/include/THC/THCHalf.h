/* The half type. */
#ifndef THC_HALF_CONVERSION_INC
#define THC_HALF_CONVERSION_INC

#include "THCGeneral.h"

#define CUDA_HALF_TENSOR 1

#include <cuda_fp16.h>
#include <stdint.h>

/* It is passed as CUDA's class is in C++: in an integer register, unlike _Float16. */
#ifndef __cplusplus
typedef struct {
    unsigned short x;
} half;
#endif

/* @PROTOTYPES@ */

#endif
