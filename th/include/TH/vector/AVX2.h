/* Names for one instruction set. The plain functions already use the best one. */
#ifndef TH_AVX2_H
#define TH_AVX2_H

#include "../THVector.h"

#define THFloatVector_cadd_AVX2 THFloatVector_cadd
#define THDoubleVector_cadd_AVX2 THDoubleVector_cadd

#endif
