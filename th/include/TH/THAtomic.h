/* Sequentially consistent operations on shared integers. */
#ifndef TH_ATOMIC_INC
#define TH_ATOMIC_INC

#include "THGeneral.h"

/* They take no locks, so they also work on memory that processes share. */
#define TH_ATOMIC_IPC_REFCOUNT 1

/* @PROTOTYPES@ */

#endif
