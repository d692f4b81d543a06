/* Pinned memory that is kept for reuse, since freeing it would wait for the device. */
#ifndef THC_CACHING_HOST_ALLOCATOR_INC
#define THC_CACHING_HOST_ALLOCATOR_INC

#include "THCGeneral.h"
#include "THCStream.h"

/* @PROTOTYPES@ */

#endif
