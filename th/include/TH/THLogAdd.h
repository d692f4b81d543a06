/* Arithmetic on numbers that are held as logarithms. */
#ifndef TH_LOG_ADD_INC
#define TH_LOG_ADD_INC

#include "THGeneral.h"

/* @PROTOTYPES@ */

#endif
