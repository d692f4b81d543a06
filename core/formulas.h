/* The functions that formulas.def and the conversions between dtypes call. */
#ifndef WK_FORMULAS_H
#define WK_FORMULAS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool wk_is_negative(int64_t a) {
    return a < 0;
}

/* The least integer over -1 would trap, so that case negates, which wraps. */
#define WK_QUOTIENT(a, b) ((int64_t)(b) + 1 == 0 ? -(a) : (a) / (b))

static inline int64_t wk_toward_divisor(int64_t remainder, int64_t divisor) {
    return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

static inline int64_t wk_integer_power(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    uint64_t result = 1, factor = (uint64_t)base;
    for (uint64_t bits = (uint64_t)exponent; bits; bits >>= 1, factor *= factor)
        result *= bits & 1 ? factor : 1;
    return (int64_t)result;
}

/* Adding just under a half and truncating rounds halves away from zero, and vectorises. */
static inline float wk_roundf(float a) {
    return truncf(a + copysignf(0x1.fffffep-2F, a));
}

static inline double wk_round(double a) {
    return trunc(a + copysign(0x1.fffffffffffffp-2, a));
}

/* As Lua's % rounds it. */
static inline double wk_remainder(double a, double b) {
    return a - b * floor(a / b);
}

static inline float wk_remainderf(float a, float b) {
    /* In doubles the product is exact while the quotient is below 2^29. */
    if (!(fabsf(a) >= 0x1p28F * fabsf(b)))
        return (float)wk_remainder(a, b);
    return (float)wk_remainder(fmodf(a, b), b);
}

/* Plain lgamma writes a global. */
static inline float wk_lgammaf(float a) {
    int sign;
    return lgammaf_r(a, &sign);
}

static inline double wk_lgamma(double a) {
    int sign;
    return lgamma_r(a, &sign);
}

/* Truncation to an integer, with the result that x86 gives where C leaves it undefined. */
#define WK_TRUNCATE_32(a) ((int32_t)((a) > -0x1p31F && (a) < 0x1p31F ? (a) : -0x1p31F))
#define WK_TRUNCATE_64(a) ((int64_t)((a) > -0x1p63F && (a) < 0x1p63F ? (a) : -0x1p63F))

#endif
