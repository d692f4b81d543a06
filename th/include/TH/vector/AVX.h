/* Names for one instruction set. The plain functions already use the best one. */
#ifndef TH_AVX_H
#define TH_AVX_H

#include "../THVector.h"

#define THFloatVector_copy_AVX THFloatVector_copy
#define THFloatVector_fill_AVX THFloatVector_fill
#define THFloatVector_cdiv_AVX THFloatVector_cdiv
#define THFloatVector_divs_AVX THFloatVector_divs
#define THFloatVector_cmul_AVX THFloatVector_cmul
#define THFloatVector_muls_AVX THFloatVector_muls
#define THFloatVector_cadd_AVX THFloatVector_cadd
#define THFloatVector_adds_AVX THFloatVector_adds
#define THDoubleVector_copy_AVX THDoubleVector_copy
#define THDoubleVector_fill_AVX THDoubleVector_fill
#define THDoubleVector_cdiv_AVX THDoubleVector_cdiv
#define THDoubleVector_divs_AVX THDoubleVector_divs
#define THDoubleVector_cmul_AVX THDoubleVector_cmul
#define THDoubleVector_muls_AVX THDoubleVector_muls
#define THDoubleVector_cadd_AVX THDoubleVector_cadd
#define THDoubleVector_adds_AVX THDoubleVector_adds

#endif
