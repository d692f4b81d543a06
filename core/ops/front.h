/* The files of this folder hold the named functions: front ends to wick_dispatch, and the few ops
 * that are composed of others. None of them knows a backend. */
#ifndef WK_FRONT_H
#define WK_FRONT_H

#include "internal.h"

/* Dispatches WICK_OP_<name> under the caller's `context`. The rest initialises the wick_call. */
#define DISPATCH(name, ...) wick_dispatch(context, &(wick_call){.op = WICK_OP_##name, __VA_ARGS__})

#define SCALARS(...) ((const wick_scalar[]){__VA_ARGS__})

/* The caller's context with the default conventions, for the ops within a composed one. */
static inline wick_context without_conventions(const wick_context *context) {
    wick_context plain = context ? *context : (wick_context){0};
    plain.conventions = 0;
    return plain;
}

#endif
