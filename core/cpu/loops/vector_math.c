/* Replaces the C library's functions, in the loops of map.c, with SLEEF's 1-ULP vector ones. A tail
 * goes through the same function, padded, so an element's result does not depend on its position.
 */
#ifndef TEMPLATE
#include "cpu/mersenne.h"
#include "formulas.h"
#include "template.h"

#ifdef __AVX2__
#include <sleef.h>

#ifdef __AVX512F__
#define VECTOR_f32 __m512
#define VECTOR_f64 __m512d
#define SLEEF_f32(name) Sleef_##name##f16_u10avx512f
#define SLEEF_f64(name) Sleef_##name##d8_u10avx512f
#define ROUGH(name) Sleef_##name##d8_u35avx512f
#define ROOT _mm512_sqrt_pd
#else
#define VECTOR_f32 __m256
#define VECTOR_f64 __m256d
#define SLEEF_f32(name) Sleef_##name##f8_u10avx2
#define SLEEF_f64(name) Sleef_##name##d4_u10avx2
#define ROUGH(name) Sleef_##name##d4_u35avx2
#define ROOT _mm256_sqrt_pd
#endif

#define VECTOR typed(VECTOR)
#define SLEEF typed(SLEEF)
#define LANES (VECTOR_BYTES / SIZE)

#define VECTOR_LOOP(op, inputs, expression) \
    ALWAYS_INLINE void typed(step_##op)(size_t bytes, T * out, const T *first, const T *second) { \
        VECTOR a = {0}, b = {0}; \
        memcpy(&a, first, bytes); \
        if ((inputs) > 1) \
            memcpy(&b, second, bytes); \
        VECTOR result = (expression); \
        memcpy(out, &result, bytes); \
    } \
    static void typed(op)(int64_t n, void *out, const void *first, const void *second, \
                          const void *third, const wk_element *scalar) { \
        (void)third, (void)scalar; \
        const T *a = first, *b = (inputs) > 1 ? second : first; \
        int64_t i = 0; \
        for (; i + LANES <= n; i += LANES) \
            typed(step_##op)(VECTOR_BYTES, (T *)out + i, a + i, b + i); \
        if (i < n) \
            typed(step_##op)((size_t)(n - i) * SIZE, (T *)out + i, a + i, b + i); \
    }

#define VECTOR_OPS(X) \
    X(EXP, 1, SLEEF(exp)(a)) \
    X(LOG, 1, SLEEF(log)(a)) \
    X(LOG1P, 1, typed(mend)(SLEEF(log1p)(a), a, MATH(log1p))) \
    X(EXPM1, 1, typed(mend)(SLEEF(expm1)(a), a, MATH(expm1))) \
    X(LOG2, 1, SLEEF(log2)(a)) \
    X(LOG10, 1, SLEEF(log10)(a)) \
    X(ERF, 1, SLEEF(erf)(a)) \
    X(SIGMOID, 1, 1 / (1 + SLEEF(exp)(-a))) \
    X(SIN, 1, SLEEF(sin)(a)) \
    X(COS, 1, SLEEF(cos)(a)) \
    X(TAN, 1, SLEEF(tan)(a)) \
    X(ASIN, 1, SLEEF(asin)(a)) \
    X(ACOS, 1, SLEEF(acos)(a)) \
    X(ATAN, 1, SLEEF(atan)(a)) \
    X(SINH, 1, typed(mend)(SLEEF(sinh)(a), a, MATH(sinh))) \
    X(COSH, 1, typed(mend)(SLEEF(cosh)(a), a, MATH(cosh))) \
    X(TANH, 1, SLEEF(tanh)(a)) \
    X(POW, 2, SLEEF(pow)(a, b)) \
    X(ATAN2, 2, SLEEF(atan2)(a, b))

/* The C library's functions define the stream. These are within a few units of them in the last
 * place of a double, which almost never changes the float. */
static bool normal_floats(int64_t pairs, float *out, const uint32_t *words, double mean,
                          double deviation) {
    enum { BLOCK = 64, DOUBLES = VECTOR_BYTES / sizeof(double) };
    int doubts = 0;
    for (int64_t n; (n = wk_min(pairs, BLOCK)) > 0; pairs -= n, out += 2 * n, words += 2 * n) {
        _Alignas(VECTOR_BYTES) double across[BLOCK], up[BLOCK], radius[BLOCK];
        VECTORISE
        for (int64_t i = 0; i < n; i++) {
            across[i] = 2 * M_PI * wk_mt_fraction(words[2 * i]);
            radius[i] = 1 - wk_mt_fraction(words[2 * i + 1]);
        }
        for (int64_t i = n; i % DOUBLES; i++)
            across[i] = radius[i] = 1;
        for (int64_t i = 0; i < n; i += DOUBLES)
            *(VECTOR_f64 *)(radius + i) =
                ROOT(-2 * ROUGH(log)(*(VECTOR_f64 *)(radius + i))) * deviation;
        for (int64_t i = 0; i < n; i += DOUBLES) {
            __auto_type point = ROUGH(sincos)(*(VECTOR_f64 *)(across + i));
            *(VECTOR_f64 *)(up + i) = point.x * *(VECTOR_f64 *)(radius + i);
            *(VECTOR_f64 *)(across + i) = point.y * *(VECTOR_f64 *)(radius + i);
        }
#pragma omp simd reduction(| : doubts)
        for (int64_t i = 0; i < n; i++) {
            const double error = (radius[i] + fabs(mean)) * 0x1p-46, x = across[i] + mean,
                         y = up[i] + mean;
            const int doubt = ((float)(x - error) != (float)(x + error)) |
                              ((float)(y - error) != (float)(y + error)) | (radius[i] == 0);
            out[2 * i] = doubt ? NAN : (float)x;
            out[2 * i + 1] = (float)y;
            doubts |= doubt;
        }
    }
    return doubts;
}

#define INSTALL_OP(op, ...) loops->map[WICK_OP_##op] = typed(op);

#define TEMPLATE "vector_math.c"
#include "each_type.h"
#endif

INSTALLER(vector_math) {
#ifdef __AVX2__
    install_f32(&table->of[WICK_F32]);
    install_f64(&table->of[WICK_F64]);
    table->normal_floats = normal_floats;
#else
    (void)table;
#endif
}

#elif IS_FLOAT

/* Some of SLEEF's functions overflow a little before the true result does. */
ALWAYS_INLINE VECTOR typed(mend)(VECTOR result, VECTOR a, T (*exact)(T)) {
    __auto_type suspect = result - result != 0;
    U any = 0;
    for (int lane = 0; lane < LANES; lane++)
        any |= (U)suspect[lane];
    for (int lane = 0; any && lane < LANES; lane++)
        if (suspect[lane])
            result[lane] = exact(a[lane]);
    return result;
}

VECTOR_OPS(VECTOR_LOOP)

static void typed(install)(wk_typed_loops *loops) {
    VECTOR_OPS(INSTALL_OP)
}

#endif
