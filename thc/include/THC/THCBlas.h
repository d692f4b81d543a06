/* BLAS on column-major arrays of the current device. */
#ifndef THC_BLAS_INC
#define THC_BLAS_INC

#include "THCGeneral.h"
#include "THCHalf.h"

/* @PROTOTYPES@ */

#endif
