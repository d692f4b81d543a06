/* Copies between storages, wherever they are. */
#ifndef THC_STORAGE_COPY_INC
#define THC_STORAGE_COPY_INC

#include "THCStorage.h"

#include "generic/THCStorageCopy.h"
#include "THCGenerateAllTypes.h"

#include "generic/THCStorageCopy.h"
#include "THCGenerateBoolType.h"

#endif
