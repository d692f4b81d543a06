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
    __typeof__(wick_dispatch) *dispatch;
} example;

/* The operands are row-major arrays, outputs too with values in them. A `large` one gets threads.
 */
void make_example(example *self, wick_op op, wick_dtype dtype, bool large);

/* Checks that many seeded examples of each dtype, of which the first `large` are large. */
void for_each_example(wick_op op, int rounds, int large, void (*check)(example *, int round));

/* Scales the last input so that any change in the order of a sum would show. */
void use_every_bit(const example *given);

/* Puts a few NaNs, infinities and signed zeros into the floating inputs. */
void add_special_values(const example *given);

/* Where results may differ, by rounding_of: in functions such as exp, and in OpenBLAS's sums. */
bool is_elementary(const example *given);
bool goes_to_blas(const example *given);
double rounding_of(const example *given);

typedef struct {
    array *operand[WICK_MAX_OPERANDS];
    const wick_view *view[WICK_MAX_OPERANDS];
} operands;

/* If `scrambled`, most of the copies have another layout. */
operands copy_operands(const example *given, bool scrambled);

/* Runs the call on other operands, from the same place in the random stream. */
wick_status run_example(example *self, const wick_context *context,
                        const wick_view *const *operands);

/* Fails the test, naming the call and operand `i`, if the views differ. */
void require_equal(const example *given, int i, const wick_view *actual, const wick_view *expected,
                   double tolerance);

/* The same for all outputs. The inputs, and the memory round each operand, must be unchanged. */
void require_same_outcome(const example *given, const operands *actual, const operands *expected,
                          double tolerance);

/* The state of an allocator that refuses one request, and counts the blocks that are out. */
typedef struct {
    int until_failure, held;
} ration;

/* After a run that was to fail at allocation `n`: nothing has leaked, and if it got that far, it
 * said so and changed nothing. Returns whether it did. */
bool require_harmless_failure(const example *given, const operands *actual, wick_status status,
                              const ration *memory, int n);

#endif
