/* Files on disk, and pipes. */
#ifndef TH_DISK_FILE_INC
#define TH_DISK_FILE_INC

#include "THFile.h"

/* @PROTOTYPES@ */

#endif
