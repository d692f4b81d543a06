/* A dense loop for each formula. */
#ifndef TEMPLATE
#include "formulas.h"
#include "template.h"

/* Inputs that a formula lacks stand in as the first one, and the compiler drops their loads. */
#define MAP_LOOP(op, Out, inputs, Third, expression) \
    static void typed(op)(int64_t n, void *out, const void *first, const void *second, \
                          const void *third, const wk_element *scalar) { \
        const T p = scalar[0].FIELD, q = scalar[1].FIELD; \
        VECTORISE \
        for (int64_t i = 0; i < n; i++) { \
            const T a = ((const T *)first)[i], \
                    b = ((const T *)((inputs) > 1 ? second : first))[i]; \
            const Third c = ((const Third *)((inputs) > 2 ? third : first))[i]; \
            (void)b, (void)c, (void)p, (void)q; \
            ((Out *)out)[i] = (Out)(expression); \
        } \
    }

#define GUARD_LOOP(op, condition) \
    static bool typed(op)(int64_t n, const void *first, const void *second) { \
        U found = 0; \
        for (int64_t i = 0; i < n; i++) { \
            const T a = ((const T *)first)[i], b = ((const T *)second)[i]; \
            (void)a; \
            found |= (condition); \
        } \
        return found; \
    }

#define TEMPLATE "map.c"
#include "each_type.h"

INSTALLER(map) {
    INSTALL_EACH_TYPE();
}

#else

#define FORMULA(op, inputs, expression) MAP_LOOP(map_##op, T, inputs, T, expression)
#define PREDICATE(op, expression) MAP_LOOP(map_##op, uint8_t, 2, T, expression)
#define SELECT(op, expression) MAP_LOOP(map_##op, T, 3, uint8_t, expression)
#define UNDEFINED(op, condition) GUARD_LOOP(undefined_##op, condition)
#include "formulas.def"

static void typed(install)(wk_typed_loops *loops) {
#define FORMULA(op, ...) loops->map[WICK_OP_##op] = typed(map_##op);
#define PREDICATE FORMULA
#define SELECT FORMULA
#define UNDEFINED(op, ...) loops->undefined[WICK_OP_##op] = typed(undefined_##op);
#include "formulas.def"
}

#endif
