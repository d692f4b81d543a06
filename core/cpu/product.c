/* Products of vectors, matrices and batches, each as a batch of matrix products. */
#include "blas.h"

typedef struct {
    wick_dtype dtype;
    wk_product first;
    int64_t c_stride, a_stride, b_stride; /* between the matrices of a batch, in bytes */
} batch_job;

static void multiply_batch(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const batch_job *job = argument;
    for (int64_t i = begin; i < end; i++) {
        wk_product task = job->first;
        task.c.data += i * job->c_stride;
        task.a.data += i * job->a_stride;
        task.b.data += i * job->b_stride;
        if (i > 0 && job->c_stride == 0)
            wk_element_from(&task.beta, job->dtype, wick_int(1));
        wk_multiply(job->dtype, task);
    }
}

wick_status wk_cpu_product(const wick_context *context, const wick_call *call, wick_dtype dtype) {
    if (dtype == WICK_F16)
        return wk_via_float(context, call, wk_cpu_product);
    const wick_view *out = call->operand[0], *addend = call->operand[1];
    batch_job job = {.dtype = dtype};
    wk_product *task = &job.first;
    WK_TRY(wk_element_from(&task->beta, dtype, call->scalar[0]));
    WK_TRY(wk_element_from(&task->alpha, dtype, call->scalar[1]));
    bool adds = wick_scalar_to_double(wick_scalar_load(dtype, &task->beta)) != 0;
    if (wick_count(call->operand[2]) == 0 || wick_scalar_to_double(call->scalar[1]) == 0)
        return adds ? wick_mul_scalar(context, out, addend, call->scalar[0])
                    : wick_fill(context, out, wick_int(0));

    bool outer = call->op == WICK_OP_ADDR;
    wick_view views[] = {*out, *call->operand[2], *call->operand[3]};
    wk_matrices c = wk_as_matrices(&views[0], false), a = wk_as_matrices(&views[1], false), b;
    task->m = c.rows;
    task->n = c.columns;
    task->k = a.columns;
    WK_SCOPE(scope, context);
    bool for_blas = wk_suits_blas(dtype, task->m, task->n, task->k);
    for (int i = 0; i < 3 && for_blas; i++) {
        wk_matrices operand = wk_as_matrices(&views[i], outer && i == 2);
        if (!wk_blas_can_read(dtype, operand.plane, operand.rows, operand.columns))
            WK_TRY(
                (i == 0 ? wk_temporary : wk_temporary_copy)(&scope, &views[i], &views[i], dtype));
    }
    c = wk_as_matrices(&views[0], false);
    a = wk_as_matrices(&views[1], false);
    b = wk_as_matrices(&views[2], outer);
    task->c = c.plane;
    task->a = a.plane;
    task->b = b.plane;
    job.c_stride = c.stride;
    job.a_stride = a.stride;
    job.b_stride = b.stride;

    if (adds)
        WK_TRY(wick_copy(context, &views[0], addend));
    else if (for_blas && wk_min(task->m, task->n) == 1) /* some gemv kernels would keep a NaN */
        WK_TRY(wick_fill(context, &views[0], wick_int(0)));
    /* Threads share out small matrices, and work together on a large one. */
    int64_t batch = views[1].rank == 3 ? views[1].shape[0] : 1, area = task->m * task->n;
    bool shared_out = call->op == WICK_OP_BADDBMM && area * task->k < (int64_t)1 << 21;
    wk_parallel_for(shared_out ? wk_steady_workers(batch, wk_grain(area * task->k / 4)) : 1, batch,
                    multiply_batch, &job);
    return views[0].data == out->data ? WICK_OK : wick_copy(context, out, &views[0]);
}
