/* The one copy, and what is built on it. */
#ifndef WICK_COPY_H
#define WICK_COPY_H

#include <wick/context.h>
#include <wick/scalar.h>

WICK_BEGIN_DECLARATIONS

/* Copies between any dtypes, layouts and devices. `source` broadcasts, and may overlap `out`.
 * Integers wrap. A floating value truncates to an i32, or an i64 if that is the target, and then
 * wraps; NaN and values out of that range count as its minimum. Any non-zero value is true. */
wick_status wick_copy(const wick_context *context, const wick_view *out, const wick_view *source);

/* Sets every element to `value`. */
wick_status wick_fill(const wick_context *context, const wick_view *out, wick_scalar value);

/* Exchanges the elements of two views that do not overlap. */
wick_status wick_swap(const wick_context *context, const wick_view *a, const wick_view *b);

/* Joins `count` views along `dim`. Their other sizes must be those of `out`. */
wick_status wick_concatenate(const wick_context *context, const wick_view *out,
                             const wick_view *inputs, int count, int dim);

WICK_END_DECLARATIONS

#endif
