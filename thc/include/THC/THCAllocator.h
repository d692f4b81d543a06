/* Allocators of pinned, managed and shared memory. */
#ifndef THC_ALLOCATOR_INC
#define THC_ALLOCATOR_INC

#include "THCGeneral.h"

/* @PROTOTYPES@ */

#endif
