/* Storages in a device's memory. */
#ifndef THC_STORAGE_INC
#define THC_STORAGE_INC

#include "THStorage.h"
#include "THCGeneral.h"

#define THCStorage TH_CONCAT_3(TH, CReal, Storage)
#define THCStorage_(NAME) TH_CONCAT_4(TH, CReal, Storage_, NAME)

/* Element access with no checks, for device code. */
#define THC_STORAGE_GET TH_STORAGE_GET
#define THC_STORAGE_SET TH_STORAGE_SET

#include "THCHalf.h"

#include "generic/THCStorage.h"
#include "THCGenerateAllTypes.h"

#include "generic/THCStorage.h"
#include "THCGenerateBoolType.h"

#endif
