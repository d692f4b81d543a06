#include "legacy/ops.h"

#include <ctype.h>

/* A result of the right shape keeps its strides if it is the input that it replaces, or a view into
 * a larger tensor. Other results are column-major. */
static bool keeps_strides(const th_tensor *out, const th_tensor *input, long rows, long columns) {
    return th_same_numbers(out->size, out->nDimension, (const long[]){rows, columns}, 2) &&
           (out == input || !th_is_contiguous(out));
}

static th_status plan_matrix(th_result *plan, wick_dtype dtype, th_tensor *out,
                             const th_tensor *input, long rows, long columns) {
    const long size[] = {rows, columns}, stride[] = {1, rows};
    return th_plan(plan, dtype, out, 2, size,
                   keeps_strides(out, input, rows, columns) ? NULL : stride);
}

static th_status check_square(const th_tensor *a, int argument) {
    TH_TRY(th_check_rank(a, 2, "A", argument));
    TH_REQUIRE(a->size[0] == a->size[1], argument, "A should be square, but is %s", TH_SHAPE(a));
    return TH_OK;
}

/* Adds `flag` for the second of LAPACK's two letters. A NULL option is the first. */
static th_status read_option(unsigned *flags, const char *option, const char *letters,
                             unsigned flag) {
    int letter = option ? toupper((unsigned char)*option) : letters[0];
    letter = letter == 'C' && flag == WICK_TRANSPOSE ? 'T' : letter;
    TH_REQUIRE(letter == letters[0] || letter == letters[1], TH_PLAIN,
               "an option must be '%c' or '%c'", letters[0], letters[1]);
    *flags |= letter == letters[1] ? flag : 0;
    return TH_OK;
}

/* A vector of right-hand sides is one column. */
static wick_view with_columns(int64_t *dims, wick_view view, int rank) {
    if (view.rank < rank)
        wick_unsqueeze(&view, dims, &view, view.rank, 1);
    return view;
}

th_status th_solve(wick_dtype dtype, wick_op op, th_tensor *x, th_tensor *factors,
                   const th_tensor *b, const th_tensor *a, const char *uplo, const char *trans,
                   const char *diag) {
    a = a ? a : factors;
    b = b ? b : x;
    bool fits = op == WICK_OP_LEAST_SQUARES;
    TH_REQUIRE(x != factors, 2, "the solution and the factors cannot be one tensor");
    TH_TRY(fits ? th_check_rank(a, 2, "A", 2) : check_square(a, 2));
    TH_REQUIRE(b->nDimension == 1 || b->nDimension == 2, 1,
               "B should have 1 or 2 dimensions, but is %s", TH_SHAPE(b));
    TH_REQUIRE(a->size[0] == b->size[0], 2, "size mismatch: A is %s and B is %s", TH_SHAPE(a),
               TH_SHAPE(b));
    wick_call call = {.op = op};
    TH_TRY(read_option(&call.flags, uplo, "UL", WICK_LOWER));
    TH_TRY(read_option(&call.flags, trans, "NT", WICK_TRANSPOSE));
    TH_TRY(read_option(&call.flags, diag, "NU", WICK_UNIT_DIAGONAL));

    long rows = a->size[0], columns = a->size[1], sides = b->nDimension == 2 ? b->size[1] : 1;
    TH_RESULT(solution, 2);
    TH_RESULT(factored, 2);
    /* A least-squares solution ends up as the leading rows. Its storage holds the residuals too. */
    long planned_rows = keeps_strides(x, b, columns, sides) ? columns : THMax(rows, columns);
    TH_TRY(plan_matrix(&solution, dtype, x, b, planned_rows, sides));
    if (factors)
        TH_TRY(plan_matrix(&factored, dtype, factors, a, rows, columns));
    int64_t dims[WICK_DIMS(2)];
    int outputs = wick_op_describe(op)->outputs;
    call.operand[0] = TH_PLANNED(solution);
    call.operand[1] = factors ? TH_PLANNED(factored) : NULL;
    call.operand[outputs] = TH_VIEW(a);
    call.operand[outputs + 1] = TH_ARGUMENT(with_columns(dims, th_view(dtype, b), 2));
    TH_TRY(th_finish(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN, &solution,
                     factors ? &factored : NULL));
    x->size[0] = columns;
    return TH_OK;
}

th_status th_factor(wick_dtype dtype, wick_op op, th_tensor *out, th_tensor *pivots,
                    const th_tensor *a, const char *uplo, double tolerance) {
    a = a ? a : out;
    TH_TRY(check_square(a, 1));
    wick_call call = {.op = op, .scalar = (const wick_scalar[]){wick_real(tolerance)}};
    TH_TRY(read_option(&call.flags, uplo, "UL", WICK_LOWER));
    TH_RESULT(result, 2);
    TH_RESULT(order, 1);
    TH_TRY(plan_matrix(&result, dtype, out, a, a->size[0], a->size[0]));
    if (pivots)
        TH_TRY(th_plan(&order, WICK_I32, pivots, 1, a->size, NULL));
    call.operand[0] = TH_PLANNED(result);
    call.operand[1] = pivots ? TH_PLANNED(order) : NULL;
    call.operand[wick_op_describe(op)->outputs] = TH_VIEW(a);
    return th_finish(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN, &result, pivots ? &order : NULL);
}

/* With `uplo`, the matrix is symmetric. */
th_status th_eigen(wick_dtype dtype, th_tensor *values, th_tensor *vectors, const th_tensor *a,
                   const char *job, const char *uplo) {
    a = a ? a : vectors;
    TH_TRY(check_square(a, 1));
    wick_call call = {.op = uplo ? WICK_OP_SYMMETRIC_EIGEN : WICK_OP_EIGEN};
    TH_TRY(read_option(&call.flags, job, "VN", WICK_VALUES_ONLY));
    TH_TRY(read_option(&call.flags, uplo, "UL", WICK_LOWER));
    bool writes_vectors = uplo || !(call.flags & WICK_VALUES_ONLY);
    long n = a->size[0];
    TH_RESULT(first, 2);
    TH_RESULT(second, 2);
    TH_TRY(th_plan(&first, dtype, values, uplo ? 1 : 2, (const long[]){n, 2}, NULL));
    if (writes_vectors)
        TH_TRY(plan_matrix(&second, dtype, vectors, a, n, n));
    call.operand[0] = TH_PLANNED(first);
    call.operand[1] = writes_vectors ? TH_PLANNED(second) : NULL;
    call.operand[2] = TH_VIEW(a);
    return th_finish(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN, &first,
                     writes_vectors ? &second : NULL);
}

th_status th_svd(wick_dtype dtype, th_tensor *u, th_tensor *s, th_tensor *v, th_tensor *work,
                 const th_tensor *a, const char *job) {
    a = a ? a : work;
    TH_TRY(th_check_rank(a, 2, "A", 1));
    int letter = toupper((unsigned char)*job);
    TH_REQUIRE(letter == 'A' || letter == 'S' || letter == 'N', TH_PLAIN,
               "the job must be 'A', 'S' or 'N'");
    long m = a->size[0], n = a->size[1], least = THMin(m, n);
    TH_RESULT(left, 2);
    TH_RESULT(values, 1);
    TH_RESULT(right, 2);
    TH_RESULT(remains, 2);
    TH_TRY(plan_matrix(&left, dtype, u, NULL, m, letter == 'A' ? m : least));
    TH_TRY(th_plan(&values, dtype, s, 1, &least, NULL));
    TH_TRY(th_plan(&right, dtype, v, 2, (const long[]){n, letter == 'A' ? n : least}, NULL));
    if (work)
        TH_TRY(plan_matrix(&remains, dtype, work, a, m, n));
    bool vectors = letter != 'N';
    wick_call call = {.op = WICK_OP_SVD,
                      .operand = {vectors ? TH_PLANNED(left) : NULL, TH_PLANNED(values),
                                  vectors ? TH_PLANNED(right) : NULL,
                                  work ? TH_PLANNED(remains) : NULL, TH_VIEW(a)}};
    TH_TRY(th_finish(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN, &values, work ? &remains : NULL));
    th_commit(&left);
    th_commit(&right);
    if (vectors)
        return TH_OK;
    TH_TRY(th_fill(dtype, u, NULL, NULL, wick_int(0)));
    return th_fill(dtype, v, NULL, NULL, wick_int(0));
}

th_status th_qr(wick_dtype dtype, th_tensor *q, th_tensor *r, const th_tensor *a) {
    TH_TRY(th_check_rank(a, 2, "A", 1));
    long m = a->size[0], n = a->size[1], least = THMin(m, n);
    TH_RESULT(first, 2);
    TH_RESULT(second, 2);
    TH_TRY(plan_matrix(&first, dtype, q, NULL, m, least));
    TH_TRY(th_plan(&second, dtype, r, 2, (const long[]){least, n}, NULL));
    return th_finish(wick_qr(TH_CONTEXT, TH_PLANNED(first), TH_PLANNED(second), TH_VIEW(a)),
                     TH_PLAIN, &first, &second);
}

th_status th_qr_factor(wick_dtype dtype, th_tensor *out, th_tensor *scales, const th_tensor *a) {
    a = a ? a : out;
    TH_TRY(th_check_rank(a, 2, "A", 1));
    long m = a->size[0], n = a->size[1], least = THMin(m, n);
    TH_RESULT(first, 2);
    TH_RESULT(second, 1);
    TH_TRY(plan_matrix(&first, dtype, out, a, m, n));
    TH_TRY(th_plan(&second, dtype, scales, 1, &least, NULL));
    return th_finish(wick_qr_factor(TH_CONTEXT, TH_PLANNED(first), TH_PLANNED(second), TH_VIEW(a)),
                     TH_PLAIN, &first, &second);
}

/* Builds Q, or applies it to `c` if there is one. */
th_status th_use_reflectors(wick_dtype dtype, th_tensor *out, const th_tensor *a,
                            const th_tensor *scales, const th_tensor *c, const char *side,
                            const char *trans) {
    a = a ? a : out;
    const th_tensor *like = c ? c : a;
    TH_TRY(th_check_rank(a, 2, "A", 1));
    TH_TRY(th_check_rank(like, 2, "C", 3));
    wick_call call = {.op = c ? WICK_OP_QR_APPLY : WICK_OP_QR_EXPAND};
    TH_TRY(read_option(&call.flags, side, "LR", WICK_FROM_RIGHT));
    TH_TRY(read_option(&call.flags, trans, "NT", WICK_TRANSPOSE));
    TH_RESULT(result, 2);
    TH_TRY(plan_matrix(&result, dtype, out, like, like->size[0], like->size[1]));
    call.operand[0] = TH_PLANNED(result);
    call.operand[1] = TH_VIEW(a);
    call.operand[2] = TH_VIEW(scales);
    call.operand[3] = c ? TH_VIEW(c) : NULL;
    return th_finish(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN, &result, NULL);
}

th_status th_lu(wick_dtype dtype, th_tensor *out, th_tensor *pivots, th_tensor *info, int pivot,
                const th_tensor *a) {
    TH_TRY(th_check_rank(a, 3, "the batch", 1));
    TH_RESULT(factors, 3);
    TH_RESULT(order, 2);
    TH_RESULT(report, 1);
    TH_TRY(th_plan_like(&factors, dtype, out, a));
    TH_TRY(th_plan(&order, WICK_I32, pivots, 2, a->size, NULL));
    if (info)
        TH_TRY(th_plan(&report, WICK_I32, info, 1, a->size, NULL));
    wick_call call = {.op = WICK_OP_LU,
                      .flags = pivot ? 0 : WICK_NO_PIVOTING,
                      .operand = {TH_PLANNED(factors), TH_PLANNED(order),
                                  info ? TH_PLANNED(report) : NULL, TH_VIEW(a)}};
    TH_TRY(th_finish(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN, &factors, &order));
    if (info)
        th_commit(&report);
    return TH_OK;
}

th_status th_lu_solve(wick_dtype dtype, th_tensor *x, const th_tensor *b, const th_tensor *factors,
                      const th_tensor *pivots) {
    TH_TRY(th_check_rank(factors, 3, "the batch of factors", 1));
    TH_REQUIRE(b->nDimension == 2 || b->nDimension == 3, 4,
               "B should have 2 or 3 dimensions, but is %s", TH_SHAPE(b));
    TH_REQUIRE(th_same_numbers(factors->size, 2, b->size, 2) &&
                   factors->size[1] == factors->size[2],
               3, "size mismatch: the factors are %s and B is %s", TH_SHAPE(factors), TH_SHAPE(b));
    TH_RESULT(result, 3);
    TH_TRY(th_plan_like(&result, dtype, x, b));
    int64_t x_dims[WICK_DIMS(3)], b_dims[WICK_DIMS(3)];
    wick_view solution = with_columns(x_dims, th_planned(&result), 3),
              sides = with_columns(b_dims, th_view(dtype, b), 3);
    return th_finish(wick_lu_solve(TH_CONTEXT, &solution, TH_VIEW(factors),
                                   TH_VIEW_AS(WICK_I32, pivots), &sides),
                     TH_PLAIN, &result, NULL);
}
