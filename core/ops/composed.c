/* Ops that are sequences of others, and so run on every backend. */
#include "checks.h"
#include "front.h"
#include "overlap.h"
#include "scratch.h"

/* Each slice along `dim` as one row of a matrix. It copies only if the layout demands it. */
static wick_status as_rows(wk_scope *scope, wick_view *rows, int64_t *dims, const wick_view *x,
                           int dim) {
    int64_t moved[WICK_DIMS(x->rank)];
    WK_TRY(wick_transpose(rows, moved, x, 0, dim));
    if (rows->rank == 2) {
        wick_view matrix = *rows;
        return wick_transpose(rows, dims, &matrix, 0, 0);
    }
    if (!wick_is_contiguous(rows))
        WK_TRY(wk_temporary_copy(scope, rows, rows, x->dtype));
    int64_t shape[] = {x->shape[dim], x->shape[dim] ? wick_count(x) / x->shape[dim] : 0};
    return wick_reshape(rows, dims, rows, 2, shape);
}

wick_status wick_renorm(const wick_context *context, const wick_view *out, const wick_view *x,
                        double p, int dim, double limit) {
    const wick_context plain = without_conventions(context);
    WK_SCOPE(scope, &plain);
    wick_view rows, norms, factors, over;
    int64_t row_dims[WICK_DIMS(2)];
    WK_TRY(as_rows(&scope, &rows, row_dims, x, dim));
    wick_view slices = wk_with_dims(x, 1, &x->shape[dim], NULL);
    WK_TRY(wk_temporary(&scope, &norms, &slices, WICK_F64));
    WK_TRY(wk_temporary(&scope, &over, &slices, WICK_BOOL));
    WK_TRY(wick_norm(&plain, &norms, &rows, p, 1));
    WK_TRY(wick_gt_scalar(&plain, &over, &norms, wick_real(limit)));
    WK_TRY(wick_add_scalar(&plain, &norms, &norms, wick_real(1e-7)));
    WK_TRY(wick_map_from_scalar(&plain, WICK_OP_DIV, &norms, wick_real(limit), &norms));
    wick_view one = wk_single(&(double){1}, WICK_F64);
    WK_TRY(wick_where(&plain, &norms, &over, &norms, &one));
    WK_TRY(wk_temporary_copy(&scope, &factors, &norms, x->dtype));

    int64_t stride[x->rank];
    for (int d = 0; d < x->rank; d++)
        stride[d] = d == dim;
    factors = wk_with_dims(&factors, x->rank, x->shape, stride);
    return wick_mul(&plain, out, x, &factors);
}

wick_status wick_pairwise_squared_distance(const wick_context *context, const wick_view *out,
                                           const wick_view *a, const wick_view *b,
                                           wick_scalar gain) {
    WK_SCOPE(scope, context);
    wick_view left, right;
    int64_t left_dims[WICK_DIMS(3)], right_dims[WICK_DIMS(3)];
    WK_TRY(wk_element_from(&(wk_element){0}, out->dtype, gain));
    WK_TRY(as_rows(&scope, &left, left_dims, a, 0));
    WK_TRY(as_rows(&scope, &right, right_dims, b, 0));
    WK_TRY(wick_unsqueeze(&left, left_dims, &left, 1, b->shape[0]));
    WK_TRY(wick_unsqueeze(&right, right_dims, &right, 0, a->shape[0]));
    /* Repeated as they are, the inputs would be far too large for wick_dispatch to copy. */
    wick_view distances = *out;
    if (wk_may_overlap(out, a) || wk_may_overlap(out, b) || wk_may_overlap_itself(out))
        WK_TRY(wk_temporary(&scope, &distances, out, out->dtype));
    WK_TRY(DISPATCH(SQUARED_DISTANCE, .operand = {&distances, &left, &right}, .dim = 2));
    return wick_mul_scalar(context, out, &distances, gain);
}

wick_status wick_cross(const wick_context *context, const wick_view *out, const wick_view *a,
                       const wick_view *b, int dim) {
    WK_TRY(wk_check_dim(a, dim));
    if (a->shape[dim] != 3 || !wick_same_shape(a, b) || !wick_same_shape(a, out))
        return wick_fail(
            WICK_BAD_SHAPE, 1,
            "size mismatch in cross: %s, %s and %s must be equal, and 3 in dimension %d",
            WK_SHAPE(out), WK_SHAPE(a), WK_SHAPE(b), dim);
    WK_SCOPE(scope, context);
    wick_view result, part, a_next, a_last, b_next, b_last;
    int64_t dims[5][WICK_DIMS(a->rank)];
    WK_TRY(wk_temporary(&scope, &result, out, out->dtype));
    for (int i = 0; i < 3; i++) {
        WK_TRY(wick_select(&part, dims[0], &result, dim, i));
        WK_TRY(wick_select(&a_next, dims[1], a, dim, (i + 1) % 3));
        WK_TRY(wick_select(&a_last, dims[2], a, dim, (i + 2) % 3));
        WK_TRY(wick_select(&b_next, dims[3], b, dim, (i + 1) % 3));
        WK_TRY(wick_select(&b_last, dims[4], b, dim, (i + 2) % 3));
        /* As -(a_last * b_next) + 1 * a_next * b_last, whose scalar fits unsigned dtypes too. */
        WK_TRY(wick_mul(context, &part, &a_last, &b_next));
        WK_TRY(wick_neg(context, &part, &part));
        WK_TRY(wick_addcmul(context, &part, &part, wick_int(1), &a_next, &b_last));
    }
    return wick_copy(context, out, &result);
}

wick_status wick_normal_each(const wick_context *context, const wick_view *out,
                             wick_generator *generator, const wick_view *mean,
                             const wick_view *deviation) {
    WK_TRY(wk_check_pairing(context, out, wick_count(out), mean, 1));
    WK_TRY(wk_check_pairing(context, out, wick_count(out), deviation, 2));
    WK_SCOPE(scope, context);
    wick_view draws;
    WK_TRY(wk_temporary(&scope, &draws, out, out->dtype));
    bool shared = deviation->rank == 0 && deviation->device == WICK_CPU;
    double spread =
        shared ? wick_scalar_to_double(wick_scalar_load(deviation->dtype, deviation->data)) : 1;
    WK_TRY(wick_normal(context, &draws, generator, 0, spread));
    return shared ? wick_add(context, out, &draws, mean)
                  : wick_addcmul(context, out, mean, wick_int(1), &draws, deviation);
}

wick_status wick_eye(const wick_context *context, const wick_view *out) {
    wick_view diagonal;
    int64_t dims[WICK_DIMS(1)];
    WK_TRY(wick_diagonal(&diagonal, dims, out, 0));
    WK_TRY(wick_fill(context, out, wick_int(0)));
    return wick_fill(context, &diagonal, wick_int(1));
}

wick_status wick_diagonal_matrix(const wick_context *context, const wick_view *out,
                                 const wick_view *vector, int64_t k) {
    wick_view diagonal, source = *vector;
    int64_t dims[WICK_DIMS(1)];
    WK_TRY(wick_diagonal(&diagonal, dims, out, k));
    WK_TRY(wk_check_pairing(context, &diagonal, diagonal.shape[0], vector, 1));
    WK_SCOPE(scope, context);
    if (wk_may_overlap(out, vector))
        WK_TRY(wk_temporary_copy(&scope, &source, vector, vector->dtype));
    WK_TRY(wick_fill(context, out, wick_int(0)));
    return wick_copy(context, &diagonal, &source);
}
