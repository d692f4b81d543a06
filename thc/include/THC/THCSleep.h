/* Keeping a stream busy, for tests. */
#ifndef THC_SPIN_INC
#define THC_SPIN_INC

#include "THCGeneral.h"

/* @PROTOTYPES@ */

#endif
