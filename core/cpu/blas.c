#include "blas.h"

#include <cblas.h>

enum { SMALL_VOLUME = 32 * 32 * 32, PANEL = 64 };

bool wk_suits_blas(wick_dtype dtype, int64_t m, int64_t n, int64_t k) {
    if (!wick_dtype_in(dtype, WICK_FLOATING) || wk_max(m, wk_max(n, k)) > INT_MAX)
        return false;
    return wk_min(m, n) < 4 || m * n > SMALL_VOLUME || m * n * k > SMALL_VOLUME;
}

/* (a b)' = b' a' */
static wk_product transposed_task(const wk_product *task) {
    return (wk_product){wk_transposed(task->c),
                        wk_transposed(task->b),
                        wk_transposed(task->a),
                        task->n,
                        task->m,
                        task->k,
                        task->alpha,
                        task->beta};
}

static enum CBLAS_TRANSPOSE flag_of(wk_blas_matrix matrix) {
    return matrix.transposed ? CblasTrans : CblasNoTrans;
}

static int increment(int64_t size, int64_t step, int64_t length) {
    return length == 1 ? 1 : (int)(step / size);
}

static void multiply_by_blas(wick_dtype dtype, wk_product task) {
    int64_t size = wick_dtype_size(dtype);
    if (task.m == 1 || (task.n > 1 && !wk_leading(size, task.c, task.m, task.n)))
        task = transposed_task(&task);
    int m = (int)task.m, n = (int)task.n, k = (int)task.k, ldc = wk_leading(size, task.c, m, n);
    wk_blas_matrix a = wk_for_blas(size, task.a, m, k), b = wk_for_blas(size, task.b, k, n);
    void *c = task.c.data;
    bool single = dtype == WICK_F32;
    double beta = single ? task.beta.f32 : task.beta.f64;
    if (n == 1) {
        int rows = a.transposed ? k : m, columns = a.transposed ? m : k;
        int incx = increment(size, task.b.pitch, k), incy = increment(size, task.c.pitch, m);
        if (single)
            cblas_sgemv(CblasRowMajor, flag_of(a), rows, columns, task.alpha.f32, a.data, a.leading,
                        b.data, incx, task.beta.f32, c, incy);
        else
            cblas_dgemv(CblasRowMajor, flag_of(a), rows, columns, task.alpha.f64, a.data, a.leading,
                        b.data, incx, beta, c, incy);
    } else if (k == 1 && beta == 1) {
        int incx = increment(size, task.a.pitch, m), incy = increment(size, task.b.step, n);
        if (single)
            cblas_sger(CblasRowMajor, m, n, task.alpha.f32, a.data, incx, b.data, incy, c, ldc);
        else
            cblas_dger(CblasRowMajor, m, n, task.alpha.f64, a.data, incx, b.data, incy, c, ldc);
    } else if (single) {
        cblas_sgemm(CblasRowMajor, flag_of(a), flag_of(b), m, n, k, task.alpha.f32, a.data,
                    a.leading, b.data, b.leading, task.beta.f32, c, ldc);
    } else {
        cblas_dgemm(CblasRowMajor, flag_of(a), flag_of(b), m, n, k, task.alpha.f64, a.data,
                    a.leading, b.data, b.leading, beta, c, ldc);
    }
}

typedef struct {
    wick_dtype dtype;
    wk_product whole;
} loop_job;

static void multiply_panels(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const loop_job *job = argument;
    wk_product part = job->whole;
    if (part.n >= part.m) {
        part.n = wk_min(end * PANEL, part.n) - begin * PANEL;
        part.c.data += begin * PANEL * part.c.step;
        part.b.data += begin * PANEL * part.b.step;
    } else {
        part.m = wk_min(end * PANEL, part.m) - begin * PANEL;
        part.c.data += begin * PANEL * part.c.pitch;
        part.a.data += begin * PANEL * part.a.pitch;
    }
    wk_loops.of[job->dtype].product(&part);
}

void wk_multiply(wick_dtype dtype, wk_product task) {
    if (wk_suits_blas(dtype, task.m, task.n, task.k) &&
        wk_blas_can_read(dtype, task.c, task.m, task.n) &&
        wk_blas_can_read(dtype, task.a, task.m, task.k) &&
        wk_blas_can_read(dtype, task.b, task.k, task.n)) {
        multiply_by_blas(dtype, task);
        return;
    }
    /* The loop's vectors run along the rows of c. */
    bool thin = task.n < 8 && task.n < task.m;
    loop_job job = {dtype, thin || (task.m >= 8 && wk_abs(task.c.pitch) < wk_abs(task.c.step))
                               ? transposed_task(&task)
                               : task};
    int64_t panels = wk_ceil_div(wk_max(task.m, task.n), PANEL);
    wk_parallel_for(wk_workers(panels, wk_grain(PANEL / 8 * wk_min(task.m, task.n) * task.k)),
                    panels, multiply_panels, &job);
}
