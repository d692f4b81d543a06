/* Storages: reference-counted arrays of one type. */
#ifndef TH_STORAGE_INC
#define TH_STORAGE_INC

#include "THAllocator.h"
#include "THGeneral.h"

#define THStorage TH_CONCAT_3(TH, Real, Storage)
#define THStorage_(NAME) TH_CONCAT_4(TH, Real, Storage_, NAME)

/* Element access with no checks. */
#define TH_STORAGE_GET(storage, index) ((storage)->data[index])
#define TH_STORAGE_SET(storage, index, value) (TH_STORAGE_GET(storage, index) = (value))

#include "generic/THStorage.h"
#include "THGenerateAllTypes.h"

#include "generic/THStorage.h"
#include "THGenerateBoolType.h"

#include "generic/THStorage.h"
#include "THGenerateHalfType.h"

#include "generic/THStorageCopy.h"
#include "THGenerateAllTypes.h"

#include "generic/THStorageCopy.h"
#include "THGenerateBoolType.h"

#include "generic/THStorageCopy.h"
#include "THGenerateHalfType.h"

/* @PROTOTYPES@ */

#endif
