/* IEEE binary16 values, which TH stores and converts but does not compute with. */
#ifndef TH_HALF_H
#define TH_HALF_H

#include "THGeneral.h"

#include <stdint.h>

typedef struct {
    unsigned short x;
} __THHalf;

typedef struct {
    unsigned int x;
} __THHalf2;

typedef __THHalf THHalf;
typedef __THHalf2 THHalf2;

#define TH_HALF_ZERO 0x0U
#define TH_HALF_INF 0x7C00U

#ifndef TH_HALF_BITS_TO_LITERAL
#define TH_HALF_BITS_TO_LITERAL(bits) \
    { bits }
#endif

/* @PROTOTYPES@ */

#endif
