/* Files in memory. */
#ifndef TH_MEMORY_FILE_INC
#define TH_MEMORY_FILE_INC

#include "THFile.h"
#include "THStorage.h"

/* @PROTOTYPES@ */

#endif
