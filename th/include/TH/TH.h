/* The TH API of Torch7, as Wick provides it. This header includes the others. */
#ifndef TH_INC
#define TH_INC

#include "THGeneral.h"

#include "THAtomic.h"
#include "THBlas.h"
#include "THDiskFile.h"
#include "THFile.h"
#include "THLapack.h"
#include "THLogAdd.h"
#include "THMemoryFile.h"
#include "THRandom.h"
#include "THSize.h"
#include "THStorage.h"
#include "THTensor.h"
#include "THTensorApply.h"
#include "THTensorDimApply.h"
#include "THVector.h"

#endif
