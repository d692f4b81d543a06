/* A random valid call of any op in any of its dtypes, built from the op's row in the table. */
#ifndef CORE_TESTS_EXAMPLES_H
#define CORE_TESTS_EXAMPLES_H

#include "support.h"

/* It points into itself, so it must not be copied. */
typedef struct {
    wick_call call;
    const wick_op_info *info;
    wick_dtype dtype;
    wick_scalar scalar[2];
    wick_convolution convolution;
    wick_generator generator;
} example;

/* The operands are row-major arrays, outputs too with values in them. A `large` one gets threads.
 */
void make_example(example *self, wick_op op, wick_dtype dtype, bool large);

/* Runs the call on other operands, from the same place in the random stream. */
wick_status run_example(example *self, const wick_context *context,
                        const wick_view *const *operands);

/* Fails the test, naming the call and operand `i`, if the views differ. */
void require_equal(const example *given, int i, const wick_view *actual, const wick_view *expected,
                   double tolerance);

#endif
