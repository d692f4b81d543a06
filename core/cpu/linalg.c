/* Factorizations and systems. LAPACK works on column-major copies, so any layout serves, and the
 * outputs are written only once it has succeeded. */
#include "cpu.h"

#include <limits.h>
#include <math.h>

/* A column-major temporary. `view` points into the struct, which therefore must not be copied. */
typedef struct {
    wick_view view;
    int64_t dims[4];
    void *data;
    int rows, columns, ld;
} matrix;

typedef struct {
    wk_scope *scope;
    const wick_call *call;
    const wick_view *const *operand;
    wick_dtype dtype;
    char uplo;
    int info;
    /* A routine runs twice: first with lwork = -1, to put the size that it wants in `work`. */
    void *work;
    int lwork;
    wk_element wanted;
} problem;

static void set_extent(matrix *self, int64_t rows, int64_t columns) {
    self->dims[0] = rows;
    self->dims[1] = columns;
}

static wick_status new_matrix(problem *p, matrix *self, int64_t rows, int64_t columns) {
    *self = (matrix){.rows = (int)rows, .columns = (int)columns, .ld = (int)wk_max(rows, 1)};
    WK_TRY(wk_allocate(p->scope, &self->data, self->ld * wk_max(columns, 1),
                       wick_dtype_size(p->dtype)));
    set_extent(self, rows, columns);
    self->dims[2] = 1;
    self->dims[3] = self->ld;
    self->view =
        (wick_view){self->data, self->dims, self->dims + 2, 2, (uint8_t)p->dtype, WICK_CPU};
    return WICK_OK;
}

/* A vector becomes a column. */
static wick_status load(problem *p, matrix *self, const wick_view *source) {
    WK_TRY(new_matrix(p, self, source->shape[0], source->rank == 2 ? source->shape[1] : 1));
    wick_view same_rank = wk_with_dims(&self->view, source->rank, self->dims, self->dims + 2);
    return wick_copy(p->scope->context, &same_rank, source);
}

/* Stores the leading block that `out`, which may be NULL or a vector, has room for. */
static wick_status store(problem *p, const wick_view *out, const matrix *self) {
    if (!out)
        return WICK_OK;
    wick_view block = wk_with_dims(&self->view, out->rank, out->shape, self->dims + 2);
    return wick_copy(p->scope->context, out, &block);
}

static wick_status store_pivots(problem *p, const wick_view *out, int *pivots) {
    int64_t dims[WICK_DIMS(2)];
    wick_view dense = wick_dense(pivots, WICK_I32, out->rank, out->shape, dims);
    return wick_copy(p->scope->context, out, &dense);
}

static void ask_for_work(problem *p) {
    p->work = &p->wanted;
    p->lwork = -1;
}

static wick_status provide_work(problem *p) {
    /* A float may have rounded the size down. */
    double wanted = wick_scalar_to_double(wick_scalar_load(p->dtype, &p->wanted));
    p->lwork = (int)fmin(wanted * (1 + 0x1p-22) + 1, INT_MAX);
    return wk_allocate(p->scope, &p->work, p->lwork, wick_dtype_size(p->dtype));
}

#define WITH_WORK(p, routine, ...) \
    do { \
        ask_for_work(p); \
        wick_lapack_##routine((p)->dtype, __VA_ARGS__, (p)->work, (p)->lwork, &(p)->info); \
        WK_TRY(provide_work(p)); \
        wick_lapack_##routine((p)->dtype, __VA_ARGS__, (p)->work, (p)->lwork, &(p)->info); \
    } while (0)

static wick_status outcome(const problem *p, const char *trouble) {
    const char *name = wk_ops[p->call->op].name;
    if (p->info < 0)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND, "%s: LAPACK refused its argument %d",
                         name, -p->info);
    if (p->info > 0)
        return wick_fail(WICK_SINGULAR, WICK_NO_OPERAND, "%s: %s (LAPACK reports %d)", name,
                         trouble, p->info);
    return WICK_OK;
}

static const char singular[] = "the matrix is singular",
                  diverged[] = "the iteration failed to converge";

/* LAPACK's iterations may never end on a NaN or an infinity. */
static wick_status require_finite(problem *p, const wick_view *a) {
    double largest;
    wick_view out = wk_single(&largest, WICK_F64);
    WK_TRY(wick_norm(p->scope->context, &out, a, INFINITY, WICK_WHOLE));
    return isfinite(largest)
               ? WICK_OK
               : wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                           "%s: the matrix holds a NaN or an infinity", wk_ops[p->call->op].name);
}

static wick_status keep_triangle(problem *p, const wick_view *out, const wick_view *x, char uplo) {
    return (uplo == 'L' ? wick_tril : wick_triu)(p->scope->context, out, x, 0);
}

static wick_status solve(problem *p) {
    matrix a, b;
    int *pivots;
    WK_TRY(load(p, &a, p->operand[2]));
    WK_TRY(load(p, &b, p->operand[3]));
    WK_TRY(wk_allocate(p->scope, &pivots, a.rows, sizeof *pivots));
    wick_lapack_gesv(p->dtype, a.rows, b.columns, a.data, a.ld, pivots, b.data, b.ld, &p->info);
    WK_TRY(outcome(p, singular));
    WK_TRY(store(p, p->operand[1], &a));
    return store(p, p->operand[0], &b);
}

static wick_status solve_with_triangle(problem *p) {
    matrix a, b;
    unsigned flags = p->call->flags;
    int outputs = wk_ops[p->call->op].outputs;
    WK_TRY(load(p, &a, p->operand[outputs]));
    WK_TRY(load(p, &b, p->operand[outputs + 1]));
    if (p->call->op == WICK_OP_CHOLESKY_SOLVE)
        wick_lapack_potrs(p->dtype, p->uplo, a.rows, b.columns, a.data, a.ld, b.data, b.ld,
                          &p->info);
    else
        wick_lapack_trtrs(p->dtype, p->uplo, flags & WICK_TRANSPOSE ? 'T' : 'N',
                          flags & WICK_UNIT_DIAGONAL ? 'U' : 'N', a.rows, b.columns, a.data, a.ld,
                          b.data, b.ld, &p->info);
    WK_TRY(outcome(p, singular));
    WK_TRY(store(p, outputs == 2 ? p->operand[1] : NULL, &a));
    return store(p, p->operand[0], &b);
}

static wick_status least_squares(problem *p) {
    matrix a, b;
    WK_TRY(load(p, &a, p->operand[2]));
    WK_TRY(new_matrix(p, &b, wk_max(a.rows, a.columns), p->operand[3]->shape[1]));
    WK_TRY(wick_fill(p->scope->context, &b.view, wick_int(0)));
    set_extent(&b, a.rows, b.columns);
    WK_TRY(wick_copy(p->scope->context, &b.view, p->operand[3]));
    WITH_WORK(p, gels, 'N', a.rows, a.columns, b.columns, a.data, a.ld, b.data, b.ld);
    WK_TRY(outcome(p, "the matrix lacks full rank"));
    WK_TRY(store(p, p->operand[1], &a));
    return store(p, p->operand[0], &b);
}

static wick_status inverse(problem *p) {
    matrix a;
    int *pivots;
    WK_TRY(load(p, &a, p->operand[1]));
    WK_TRY(wk_allocate(p->scope, &pivots, a.rows, sizeof *pivots));
    wick_lapack_getrf(p->dtype, a.rows, a.rows, a.data, a.ld, pivots, &p->info);
    WK_TRY(outcome(p, singular));
    WITH_WORK(p, getri, a.rows, a.data, a.ld, pivots);
    WK_TRY(outcome(p, singular));
    return store(p, p->operand[0], &a);
}

/* A batch of matrices, each column-major. `dims` holds WICK_DIMS(3) numbers. */
static wick_status load_batch(problem *p, wick_view *batch, int64_t *dims,
                              const wick_view *source) {
    WK_TRY(wick_transpose(batch, dims, source, 1, 2));
    WK_TRY(wk_temporary_copy(p->scope, batch, batch, p->dtype));
    return wick_transpose(batch, dims, batch, 1, 2);
}

static void *matrix_at(const wick_view *batch, int64_t i) {
    return (char *)batch->data + i * batch->stride[0] * wick_dtype_size(batch->dtype);
}

static wick_status lu(problem *p) {
    wick_view a;
    int64_t dims[WICK_DIMS(3)];
    WK_TRY(load_batch(p, &a, dims, p->operand[3]));
    int n = (int)a.shape[1], *pivots, *infos;
    WK_TRY(wk_allocate(p->scope, &pivots, a.shape[0] * n, sizeof *pivots));
    WK_TRY(wk_allocate(p->scope, &infos, a.shape[0], sizeof *infos));
    for (int64_t i = 0; i < a.shape[0]; i++) {
        wick_lapack_getrf(p->dtype, n, n, matrix_at(&a, i), n, pivots + i * n, &p->info);
        infos[i] = p->info;
        if (!p->operand[2])
            WK_TRY(outcome(p, "a matrix of the batch is singular"));
    }
    if (p->operand[2])
        WK_TRY(store_pivots(p, p->operand[2], infos));
    WK_TRY(store_pivots(p, p->operand[1], pivots));
    return wick_copy(p->scope->context, p->operand[0], &a);
}

static wick_status lu_solve(problem *p) {
    wick_view a, b, pivots;
    int64_t a_dims[WICK_DIMS(3)], b_dims[WICK_DIMS(3)];
    WK_TRY(load_batch(p, &a, a_dims, p->operand[1]));
    WK_TRY(load_batch(p, &b, b_dims, p->operand[3]));
    WK_TRY(wk_temporary_copy(p->scope, &pivots, p->operand[2], WICK_I32));
    int n = (int)a.shape[1];
    for (const int *pivot = pivots.data, *end = pivot + wick_count(&pivots); pivot < end; pivot++)
        if (*pivot < 1 || *pivot > n)
            return wick_fail(WICK_BAD_INDEX, 2, "index out of range: pivot %d is not from 1 to %d",
                             *pivot, n);
    for (int64_t i = 0; i < a.shape[0]; i++)
        wick_lapack_getrs(p->dtype, 'N', n, (int)b.shape[2], matrix_at(&a, i), n,
                          matrix_at(&pivots, i), matrix_at(&b, i), n, &p->info);
    return wick_copy(p->scope->context, p->operand[0], &b);
}

static wick_status cholesky(problem *p) {
    matrix a;
    WK_TRY(load(p, &a, p->operand[1]));
    wick_lapack_potrf(p->dtype, p->uplo, a.rows, a.data, a.ld, &p->info);
    WK_TRY(outcome(p, "the matrix is not positive definite"));
    return keep_triangle(p, p->operand[0], &a.view, p->uplo);
}

static wick_status pivoted_cholesky(problem *p) {
    matrix a;
    int *pivots, rank;
    WK_TRY(load(p, &a, p->operand[2]));
    WK_TRY(wk_allocate(p->scope, &pivots, a.rows, sizeof *pivots));
    WK_TRY(wk_allocate(p->scope, &p->work, a.rows, 2 * wick_dtype_size(p->dtype)));
    wick_lapack_pstrf(p->dtype, p->uplo, a.rows, a.data, a.ld, pivots, &rank,
                      wick_scalar_to_double(p->call->scalar[0]), p->work, &p->info);
    WK_TRY(outcome(p, "the matrix is rank deficient or not positive semidefinite"));
    WK_TRY(store_pivots(p, p->operand[1], pivots));
    return keep_triangle(p, p->operand[0], &a.view, p->uplo);
}

static wick_status cholesky_inverse(problem *p) {
    matrix a;
    WK_TRY(load(p, &a, p->operand[1]));
    wick_lapack_potri(p->dtype, p->uplo, a.rows, a.data, a.ld, &p->info);
    WK_TRY(outcome(p, singular));
    /* LAPACK fills one triangle. Each of its columns is mirrored in a row. */
    int64_t size = wick_dtype_size(p->dtype), down = size, across = a.ld * size;
    for (int64_t i = 0; i < a.rows - 1; i++) {
        char *diagonal = (char *)a.data + i * (down + across);
        wk_plane column = wk_row(diagonal + down, down), row = wk_row(diagonal + across, across);
        wk_loops.of[p->dtype].moves.move(p->uplo == 'L' ? row : column,
                                         p->uplo == 'L' ? column : row, a.rows - 1 - i, 1);
    }
    return store(p, p->operand[0], &a);
}

static wick_status qr(problem *p) {
    matrix a, scales;
    WK_TRY(load(p, &a, p->operand[2]));
    int least = (int)wk_min(a.rows, a.columns);
    WK_TRY(new_matrix(p, &scales, least, 1));
    WITH_WORK(p, geqrf, a.rows, a.columns, a.data, a.ld, scales.data);
    if (p->call->op == WICK_OP_QR_FACTOR) {
        WK_TRY(store(p, p->operand[1], &scales));
        return store(p, p->operand[0], &a);
    }
    matrix r;
    set_extent(&a, least, a.columns);
    WK_TRY(load(p, &r, &a.view));
    WITH_WORK(p, orgqr, a.rows, least, least, a.data, a.ld, scales.data);
    WK_TRY(keep_triangle(p, p->operand[1], &r.view, 'U'));
    return store(p, p->operand[0], &a);
}

static wick_status use_reflectors(problem *p) {
    matrix a, scales, c;
    WK_TRY(load(p, &a, p->operand[1]));
    WK_TRY(load(p, &scales, p->operand[2]));
    if (p->call->op == WICK_OP_QR_EXPAND) {
        WITH_WORK(p, orgqr, a.rows, scales.rows, scales.rows, a.data, a.ld, scales.data);
        return store(p, p->operand[0], &a);
    }
    WK_TRY(load(p, &c, p->operand[3]));
    char side = p->call->flags & WICK_FROM_RIGHT ? 'R' : 'L',
         trans = p->call->flags & WICK_TRANSPOSE ? 'T' : 'N';
    WITH_WORK(p, ormqr, side, trans, c.rows, c.columns, scales.rows, a.data, a.ld, scales.data,
              c.data, c.ld);
    return store(p, p->operand[0], &c);
}

static wick_status symmetric_eigen(problem *p) {
    matrix a, values;
    WK_TRY(load(p, &a, p->operand[2]));
    WK_TRY(new_matrix(p, &values, a.rows, 1));
    char job = p->operand[1] && !(p->call->flags & WICK_VALUES_ONLY) ? 'V' : 'N';
    WITH_WORK(p, syev, job, p->uplo, a.rows, a.data, a.ld, values.data);
    WK_TRY(outcome(p, diverged));
    WK_TRY(store(p, p->operand[1], &a));
    return store(p, p->operand[0], &values);
}

static wick_status eigen(problem *p) {
    matrix a, values, vectors;
    WK_TRY(require_finite(p, p->operand[2]));
    WK_TRY(load(p, &a, p->operand[2]));
    WK_TRY(new_matrix(p, &values, a.rows, 2));
    WK_TRY(new_matrix(p, &vectors, a.rows, p->operand[1] ? a.rows : 0));
    void *imaginary = (char *)values.data + values.ld * wick_dtype_size(p->dtype);
    WITH_WORK(p, geev, 'N', p->operand[1] ? 'V' : 'N', a.rows, a.data, a.ld, values.data, imaginary,
              NULL, 1, vectors.data, vectors.ld);
    WK_TRY(outcome(p, diverged));
    WK_TRY(store(p, p->operand[1], &vectors));
    return store(p, p->operand[0], &values);
}

static char svd_job(const wick_view *vectors, int64_t least) {
    return (char)(!vectors ? 'N' : vectors->shape[1] == least ? 'S' : 'A');
}

static wick_status svd(problem *p) {
    const wick_view *left = p->operand[0], *right = p->operand[2];
    matrix a, u, s, vt;
    WK_TRY(require_finite(p, p->operand[4]));
    WK_TRY(load(p, &a, p->operand[4]));
    int64_t least = wk_min(a.rows, a.columns);
    WK_TRY(new_matrix(p, &s, least, 1));
    WK_TRY(new_matrix(p, &u, a.rows, left ? left->shape[1] : 0));
    WK_TRY(new_matrix(p, &vt, right ? right->shape[1] : 0, a.columns));
    WITH_WORK(p, gesvd, svd_job(left, least), svd_job(right, least), a.rows, a.columns, a.data,
              a.ld, s.data, u.data, u.ld, vt.data, vt.ld);
    WK_TRY(outcome(p, diverged));
    WK_TRY(wick_transpose(&vt.view, vt.dims, &vt.view, 0, 1));
    WK_TRY(store(p, p->operand[3], &a));
    WK_TRY(store(p, right, &vt));
    WK_TRY(store(p, p->operand[1], &s));
    return store(p, left, &u);
}

wick_status wk_cpu_linalg(const wick_context *context, const wick_call *call, wick_dtype dtype) {
    static wick_status (*const solvers[WICK_OP_COUNT])(problem *) = {
        [WICK_OP_SOLVE] = solve,
        [WICK_OP_TRIANGULAR_SOLVE] = solve_with_triangle,
        [WICK_OP_LEAST_SQUARES] = least_squares,
        [WICK_OP_INVERSE] = inverse,
        [WICK_OP_LU] = lu,
        [WICK_OP_LU_SOLVE] = lu_solve,
        [WICK_OP_CHOLESKY] = cholesky,
        [WICK_OP_CHOLESKY_INVERSE] = cholesky_inverse,
        [WICK_OP_CHOLESKY_SOLVE] = solve_with_triangle,
        [WICK_OP_PIVOTED_CHOLESKY] = pivoted_cholesky,
        [WICK_OP_QR] = qr,
        [WICK_OP_QR_FACTOR] = qr,
        [WICK_OP_QR_EXPAND] = use_reflectors,
        [WICK_OP_QR_APPLY] = use_reflectors,
        [WICK_OP_SYMMETRIC_EIGEN] = symmetric_eigen,
        [WICK_OP_EIGEN] = eigen,
        [WICK_OP_SVD] = svd,
    };
    if (dtype == WICK_F16)
        return wk_via_float(context, call, wk_cpu_linalg);
    for (int i = 0; i < wk_ops[call->op].operand_count; i++)
        for (int d = 0; call->operand[i] && d < call->operand[i]->rank; d++)
            if (call->operand[i]->shape[d] > INT_MAX)
                return wick_fail(WICK_BAD_SHAPE, i, "%s is too large for LAPACK",
                                 WK_SHAPE(call->operand[i]));
    WK_SCOPE(scope, context);
    problem p = {.scope = &scope,
                 .call = call,
                 .operand = call->operand,
                 .dtype = dtype,
                 .uplo = call->flags & WICK_LOWER ? 'L' : 'U'};
    return solvers[call->op](&p);
}
