#include "checks.h"

#include "distributions.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NAME(call) (wk_ops[(call)->op].name)

/* Fails with the reason and the shapes of all operands. */
static wick_status mismatch(const wick_call *call, int operand, const char *reason) {
    char shapes[WICK_MAX_OPERANDS * (sizeof(wick_shape_text) + 2)] = "";
    for (int i = 0; i < wk_ops[call->op].operand_count; i++) {
        size_t used = strlen(shapes);
        if (call->operand[i])
            snprintf(shapes + used, sizeof shapes - used, "%s%s", used ? ", " : "",
                     WK_SHAPE(call->operand[i]));
    }
    return wick_fail(WICK_BAD_SHAPE, operand, "size mismatch in %s: %s; the operands are %s",
                     NAME(call), reason, shapes);
}

bool wk_broadcasts(const wick_view *input, const wick_view *to) {
    int lead = to->rank - input->rank;
    for (int d = 0; d < input->rank; d++)
        if (lead < 0 || (input->shape[d] != 1 && input->shape[d] != to->shape[lead + d]))
            return false;
    return true;
}

wick_status wk_fail_to_pair(const wick_context *context, const wick_view *out,
                            const wick_view *input, int operand) {
    if (!wk_follows(context, WICK_PAIR_BY_COUNT))
        return wick_fail(WICK_BAD_SHAPE, operand, "size mismatch: %s does not broadcast to %s",
                         WK_SHAPE(input), WK_SHAPE(out));
    return wick_fail(WICK_BAD_SHAPE, operand,
                     "inconsistent tensor size: %s has %" PRId64 " elements, but %s has %" PRId64,
                     WK_SHAPE(out), wick_count(out), WK_SHAPE(input), wick_count(input));
}

/* For operands that never broadcast. */
static wick_status check_twins(const wick_context *context, const wick_call *call, int first,
                               int second) {
    const wick_view *a = call->operand[first], *b = call->operand[second];
    if (wk_follows(context, WICK_PAIR_BY_COUNT))
        return wick_count(a) == wick_count(b) ? WICK_OK : wk_fail_to_pair(context, a, b, second);
    return wick_same_shape(a, b) ? WICK_OK : mismatch(call, second, "two shapes must be equal");
}

static bool same_apart_from(const wick_view *a, const wick_view *b, int dim) {
    for (int d = 0; a->rank == b->rank && d < a->rank; d++)
        if (d != dim && a->shape[d] != b->shape[d])
            return false;
    return a->rank == b->rank;
}

static bool is_reduced(const wick_view *out, const wick_view *x, int dim) {
    if (dim == WICK_WHOLE)
        return wick_count(out) == 1;
    if (out->rank == x->rank)
        return out->shape[dim] == 1 && same_apart_from(out, x, dim);
    for (int d = 0; out->rank == x->rank - 1 && d < out->rank; d++)
        if (out->shape[d] != x->shape[d + (d >= dim)])
            return false;
    return out->rank == x->rank - 1;
}

/* Binds the letters of the op's `shapes` column, inputs first, and leaves the sizes in `size`. */
static wick_status check_pattern(const wick_call *call, int64_t *size) {
    const wick_op_info *info = &wk_ops[call->op];
    const char *letter = info->shapes + strlen(info->shapes);
    uint32_t bound = 0;
    for (int i = info->operand_count - 1; i >= 0; i--, letter -= letter > info->shapes) {
        int rank = 0;
        for (; letter > info->shapes && letter[-1] != ' '; letter--)
            rank++;
        const wick_view *view = call->operand[i];
        bool fits = !view || *letter == '*' || view->rank == rank;
        for (int d = 0; fits && view && *letter != '*' && d < rank; d++) {
            int slot = letter[d] - 'a';
            if (letter[d] == '2') {
                fits = view->shape[d] == 2;
            } else if (letter[d] == 'r') {
                fits = view->shape[d] == wk_min(size['m' - 'a'], size['n' - 'a']);
            } else {
                fits = !(bound >> slot & 1) || size[slot] == view->shape[d];
                size[slot] = view->shape[d];
                bound |= 1U << slot;
            }
        }
        if (!fits) {
            char reason[64];
            snprintf(reason, sizeof reason, "the sizes must follow \"%s\"", info->shapes);
            return mismatch(call, i, reason);
        }
    }
    return WICK_OK;
}

static wick_status check_patterned(const wick_call *call) {
    int64_t size['z' - 'a' + 1];
    size['m' - 'a'] = size['n' - 'a'] = 0;
    WK_TRY(check_pattern(call, size));
    const wick_view *const *operand = call->operand;
    int64_t m = size['m' - 'a'], n = size['n' - 'a'], least = wk_min(m, n);
    switch (call->op) {
    case WICK_OP_LEAST_SQUARES:
        if (operand[0]->shape[0] != n && operand[0]->shape[0] != wk_max(m, n))
            return mismatch(call, 0, "the solution needs a row for each column of the matrix");
        return WICK_OK;
    case WICK_OP_QR_APPLY:
        if (operand[3]->shape[(call->flags & WICK_FROM_RIGHT) != 0] != m)
            return mismatch(call, 3, "the matrix does not fit Q");
        /* fall through */
    case WICK_OP_QR_EXPAND:
        return operand[2]->shape[0] <= least
                   ? WICK_OK
                   : mismatch(call, 2, "there are more scales than reflectors");
    case WICK_OP_SVD:
        for (int i = 0; i <= 2; i += 2)
            if (operand[i] && operand[i]->shape[1] != least &&
                operand[i]->shape[1] != operand[i]->shape[0])
                return mismatch(call, i, "the singular vectors must be thin or square");
        return WICK_OK;
    case WICK_OP_PERMUTATION:
        if (n - 1 > wk_last_counted(operand[0]->dtype))
            return wick_fail(WICK_BAD_DTYPE, 0, "%s cannot hold a permutation of %" PRId64,
                             wick_dtype_name(operand[0]->dtype), n);
        return WICK_OK;
    case WICK_OP_MULTINOMIAL:
        if (!(call->flags & WICK_REPLACE) && operand[0]->shape[1] > n)
            return mismatch(call, 0,
                            "cannot sample more categories than there are without replacement");
        return WICK_OK;
    default:
        return WICK_OK;
    }
}

static wick_status check_map(const wick_context *context, const wick_call *call) {
    int64_t count = wick_count(call->operand[0]);
    for (int i = 1; i < wk_ops[call->op].operand_count; i++)
        WK_TRY(wk_check_pairing(context, call->operand[0], count, call->operand[i], i));
    return WICK_OK;
}

static wick_status check_reduce(const wick_context *context, const wick_call *call) {
    const wick_op_info *info = &wk_ops[call->op];
    const int outputs = info->outputs;
    const wick_view *x = call->operand[outputs];
    int dim = call->dim;
    if (dim != WICK_WHOLE)
        WK_TRY(wk_check_dim(x, dim));
    for (int i = 0; i < outputs; i++)
        if ((i == 0 || call->operand[i]) && !is_reduced(call->operand[i], x, dim))
            return mismatch(call, i, "the output must have one element for each slice");
    if (outputs == 1)
        return info->operand_count == 3
                   ? check_twins(dim == WICK_WHOLE ? context : NULL, call, 1, 2)
                   : WICK_OK;
    /* Those with a second output pick an element, so there must be one. */
    int64_t length = dim == WICK_WHOLE ? wick_count(x) : x->shape[dim];
    if (length == 0)
        return wick_fail(WICK_BAD_SHAPE, 2, "%s of no elements, in %s", info->name, WK_SHAPE(x));
    if (call->op == WICK_OP_KTHVALUE && (call->with.k < 0 || call->with.k >= length))
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "position %" PRId64 " is out of range for %" PRId64 " elements",
                         call->with.k, length);
    return WICK_OK;
}

static wick_status check_sort(const wick_context *context, const wick_call *call) {
    if (call->op == WICK_OP_KTHVALUE || call->op == WICK_OP_MODE)
        return check_reduce(context, call);
    const wick_view *values = call->operand[0], *x = call->operand[2];
    int dim = call->dim;
    WK_TRY(wk_check_dim(x, dim));
    if (!same_apart_from(values, x, dim) || values->shape[dim] > x->shape[dim] ||
        (call->op == WICK_OP_SORT && values->shape[dim] != x->shape[dim]))
        return mismatch(call, 0, "the values do not fit the input");
    return call->operand[1] ? check_twins(NULL, call, 0, 1) : WICK_OK;
}

static wick_status check_index(const wick_call *call) {
    const wick_view *index = call->operand[1];
    int dense = call->op == WICK_OP_GATHER ? 0 : 2, indexed = 2 - dense;
    WK_TRY(wk_check_dim(call->operand[indexed], call->dim));
    if (!same_apart_from(call->operand[indexed], index, call->dim))
        return mismatch(call, indexed, "the sizes may differ only in the indexed dimension");
    return dense == 2 && call->operand[2]->rank == 0 ? WICK_OK : check_twins(NULL, call, 1, dense);
}

static wick_status check_mask(const wick_context *context, const wick_call *call) {
    if (call->op != WICK_OP_NONZERO)
        return check_twins(context, call, call->op == WICK_OP_MASKED_SELECT ? 2 : 0, 1);
    if (call->operand[0]->rank != 2 || call->operand[0]->shape[1] != call->operand[1]->rank)
        return mismatch(call, 0, "the output needs a column for each dimension");
    return WICK_OK;
}

static wick_status check_histogram(const wick_call *call) {
    const wick_view *out = call->operand[0], *x = call->operand[1];
    if (out->rank != 1 && (out->rank != 2 || !same_apart_from(out, x, 1)))
        return mismatch(call, 0,
                        "the output must be a vector, or have a row for each of the input's");
    double low = wick_scalar_to_double(call->scalar[0]),
           high = wick_scalar_to_double(call->scalar[1]);
    if (!isfinite(low) || !isfinite(high))
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "the range of a histogram must be finite, not %g to %g", low, high);
    return WICK_OK;
}

static wick_status check_convolution(const wick_call *call) {
    const wick_view *out = call->operand[0], *x = call->operand[1], *kernel = call->operand[2];
    const wick_convolution *how = call->with.convolution;
    if (x->rank < 3 || x->rank > 5 || out->rank != x->rank || kernel->rank != x->rank)
        return mismatch(call, 1, "all ranks must be equal, and 3, 4 or 5");
    int64_t groups = wk_max(how->groups, 1);
    if (out->shape[0] != x->shape[0] || out->shape[1] != kernel->shape[0] ||
        out->shape[1] % groups != 0 || x->shape[1] % groups != 0 ||
        x->shape[1] / groups != kernel->shape[1])
        return mismatch(call, 2, "the batches or channels do not agree");
    for (int d = 2; d < x->rank; d++) {
        int64_t size;
        WK_TRY(wick_convolution_size(&size, how, d - 2, x->shape[d], kernel->shape[d]));
        if (out->shape[d] != size)
            return mismatch(call, 0, "the output has the wrong extent");
    }
    return WICK_OK;
}

wick_status wk_check_distribution(wick_op op, double p, double q) {
    if ((op == WICK_OP_NORMAL || op == WICK_OP_LOG_NORMAL) && !(q > 0))
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "standard deviation must be strictly positive, not %g", q);
    if (op == WICK_OP_EXPONENTIAL && !(p > 0))
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "the rate must be strictly positive, not %g", p);
    if (op == WICK_OP_STANDARD_GAMMA && !(p > 0 && isfinite(p)))
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "the shape of a gamma distribution must be positive and finite, not %g",
                         p);
    if (op == WICK_OP_GEOMETRIC && !(p > 0 && p < 1))
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "the probability must be > 0 and < 1, not %g", p);
    if (op == WICK_OP_BERNOULLI && !(p >= 0 && p <= 1))
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "the probability must be >= 0 and <= 1, not %g", p);
    return WICK_OK;
}

static wick_status check_random(const wick_context *context, const wick_call *call) {
    const wick_scalar *scalar = call->scalar;
    if (wk_ops[call->op].scalars == 0)
        return check_map(context, call);
    if (call->op != WICK_OP_RANDOM_INTEGERS)
        return wk_check_distribution(call->op, wick_scalar_to_double(scalar[0]),
                                     wick_scalar_to_double(scalar[wk_ops[call->op].scalars - 1]));
    if (!scalar[0].is_integer || !scalar[1].is_integer ||
        scalar[0].as.integer >= scalar[1].as.integer)
        return wick_fail(
            WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
            "the bounds must be integers, the upper greater than the lower, not %g and %g",
            wick_scalar_to_double(scalar[0]), wick_scalar_to_double(scalar[1]));
    return WICK_OK;
}

wick_status wk_check_call(const wick_context *context, const wick_call *call) {
    const wick_op_info *info = &wk_ops[call->op];
    if (info->kind >= WICK_KIND_RANDOM && call->op != WICK_OP_ALIAS_SETUP && !call->with.generator)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND, "%s needs a generator", info->name);
    switch (info->kind) {
    case WICK_KIND_MAP:
        return check_map(context, call);
    case WICK_KIND_REDUCE:
        return check_reduce(context, call);
    case WICK_KIND_SCAN:
        WK_TRY(wk_check_dim(call->operand[1], call->dim));
        return check_twins(NULL, call, 1, 0);
    case WICK_KIND_HISTOGRAM:
        return check_histogram(call);
    case WICK_KIND_SORT:
        return check_sort(context, call);
    case WICK_KIND_INDEX:
        return check_index(call);
    case WICK_KIND_MASK:
        return check_mask(context, call);
    case WICK_KIND_SEQUENCE:
        return WICK_OK;
    case WICK_KIND_CONVOLUTION:
        return check_convolution(call);
    case WICK_KIND_RANDOM:
        return check_random(context, call);
    case WICK_KIND_PRODUCT:
        if (!call->operand[1] && wick_scalar_to_double(call->scalar[0]) != 0)
            return wick_fail(WICK_BAD_ARGUMENT, 1, "%s needs something to add to, unless beta is 0",
                             info->name);
        /* fall through */
    default:
        return check_patterned(call);
    }
}
