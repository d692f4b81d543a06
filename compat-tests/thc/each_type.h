/* The tests of test_like_th.c, for one type. */
#ifdef THC_REAL_IS_HALF
#define HostName Float
#define HostReal float
#define TO_REAL(x) THC_float2half((float)(x))
#define FROM_REAL(x) THC_half2float(x)
#define TOLERANCE 4e-3
#else
#define HostName Real
#define HostReal real
#define TO_REAL(x) ((real)(x))
#define FROM_REAL(x) (x)
#define TOLERANCE 1e-5
#endif

#if defined(THC_REAL_IS_HALF) || defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)
#define INEXACT 1
#else
#define INEXACT 0
#endif

#define TYPED_TEST(name) TYPED_TEST_(OWN(name))
#define TYPED_TEST_(name) START_TEST(name)

#include "operands.h"

#include "like_math.h"
#include "like_memory.h"

#undef HostName
#undef HostReal
#undef TO_REAL
#undef FROM_REAL
#undef TOLERANCE
#undef INEXACT
