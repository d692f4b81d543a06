/* Reading and writing numbers and strings, as text or in binary. */
#ifndef TH_FILE_INC
#define TH_FILE_INC

#include "THStorage.h"

typedef struct THFile__ THFile;

/* @PROTOTYPES@ */

#endif
