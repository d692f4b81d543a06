/* Questions about shapes alone. */
#ifndef TH_SIZE_INC
#define TH_SIZE_INC

#include "THGeneral.h"

/* @PROTOTYPES@ */

#endif
