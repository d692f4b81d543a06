/* What every header of the core needs. */
#ifndef WICK_COMMON_H
#define WICK_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WICK_BEGIN_DECLARATIONS extern "C" {
#define WICK_END_DECLARATIONS }
#else
#define WICK_BEGIN_DECLARATIONS
#define WICK_END_DECLARATIONS
#endif

#endif
