/* The checks of shapes and arguments that every backend shares. */
#ifndef WK_CHECKS_H
#define WK_CHECKS_H

#include "internal.h"

/* Checks a call whose operands are present and have the right dtypes and devices. */
wick_status wk_check_call(const wick_context *context, const wick_call *call);

wick_status wk_fail_to_pair(const wick_context *context, const wick_view *out,
                            const wick_view *input, int operand);
bool wk_broadcasts(const wick_view *input, const wick_view *to);

/* Checks that an input broadcasts to an output of `count` elements, or pairs with it by count. */
static inline wick_status wk_check_pairing(const wick_context *context, const wick_view *out,
                                           int64_t count, const wick_view *input, int operand) {
    bool pairs =
        input->rank == 0 || (wk_follows(context, WICK_PAIR_BY_COUNT) ? wick_count(input) == count
                                                                     : wk_broadcasts(input, out));
    return pairs ? WICK_OK : wk_fail_to_pair(context, out, input, operand);
}

/* The view whose shape a walk over `input` takes when it goes with `out`. */
static inline const wick_view *wk_walk_shape(const wick_context *context, const wick_view *out,
                                             const wick_view *input) {
    return input->rank > 0 && wk_follows(context, WICK_PAIR_BY_COUNT) ? input : out;
}

wick_status wk_check_distribution(wick_op op, double p, double q);

#endif
