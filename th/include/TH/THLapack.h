/* LAPACK's routines for float and double, on column-major arrays. */
#ifndef TH_LAPACK_INC
#define TH_LAPACK_INC

#include "THGeneral.h"

#define THLapack_(NAME) TH_CONCAT_4(TH, Real, Lapack_, NAME)

/* Raises an error for a non-zero `info`. For a positive one, `format` gets the routine's name,
 * `info` and any further arguments. */
#define THLapackCheckWithCleanup(format, cleanup, routine, info, ...) \
    if ((info) != 0) { \
        cleanup THError((info) > 0 ? (format) : "Lapack Error in %s : Illegal Argument %d", \
                        routine, abs(info), ##__VA_ARGS__); \
    }
#define THLapackCheck(format, ...) THLapackCheckWithCleanup(format, , __VA_ARGS__)

#include "generic/THLapack.h"
#include "THGenerateAllTypes.h"

#endif
