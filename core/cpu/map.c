/* Element-wise ops and copies: how operands of any layout reach a dense loop.
 *
 * Four paths: all dense; a common nest, in tiles; no common nest, with a cursor for each operand;
 * and an output that overlaps itself, which takes the cursors on one thread, run by run. */
#include "checks.h"
#include "cpu.h"
#include "overlap.h"

#include <assert.h>

enum {
    TILE_BYTES = 16 << 10, /* of one operand */
    TILE_ROWS = 32,        /* of a transposed tile */
    SHORT_ROW = 32,        /* below this, rows are packed together for one call of the loop */
    BLOCK = 1024           /* elements at a time, where a run passes through a buffer */
};

typedef struct {
    int operands;
    const wick_view *view[WK_MAX_STREAMS];
    int64_t size[WK_MAX_STREAMS];
    int64_t count, grain;
    wk_map_loop *loop;
    wk_convert_loop *copy; /* what runs if there is no loop */
    wk_element scalar[2];
    /* Between an operand's dtype and the loop's, where they differ. */
    wk_convert_loop *convert[WK_MAX_STREAMS];
    bool converts;
    unsigned constants; /* a bit for each input of rank 0 */
} map_plan;

static __attribute__((noinline)) void apply_converting(const map_plan *plan, int64_t n,
                                                       char *const *data) {
    WK_BUFFER(buffer[WK_MAX_STREAMS], BLOCK * sizeof(float));
    for (int64_t done = 0; done < n; done += BLOCK) {
        int64_t run = wk_min(n - done, BLOCK);
        char *at[WK_MAX_STREAMS] = {0};
        for (int s = 0; s < plan->operands; s++) {
            at[s] = plan->convert[s] ? buffer[s] : data[s] + done * plan->size[s];
            if (s > 0 && plan->convert[s])
                plan->convert[s](run, buffer[s], data[s] + done * plan->size[s]);
        }
        plan->loop(run, at[0], at[1], at[2], at[3], plan->scalar);
        if (plan->convert[0])
            plan->convert[0](run, data[0] + done * plan->size[0], buffer[0]);
    }
}

/* Computes one dense run. */
static inline void apply(const map_plan *plan, int64_t n, char *const *data) {
    if (!plan->loop)
        plan->copy(n, data[0], data[1]);
    else if (plan->converts)
        apply_converting(plan, n, data);
    else
        plan->loop(n, data[0], data[1], data[2], data[3], plan->scalar);
}

static inline void move(const map_plan *plan, int s, wk_plane out, wk_plane in, int64_t width,
                        int64_t rows) {
    wk_loops.of[plan->view[s]->dtype].moves.move(out, in, width, rows);
}

static inline bool only_moves(const map_plan *plan) {
    return !plan->loop && plan->view[0]->dtype == plan->view[1]->dtype;
}

static __attribute__((noinline)) void run_with_constants(const map_plan *plan, int64_t n,
                                                         char **data) {
    WK_BUFFER(repeated[WK_MAX_STREAMS - 1], BLOCK * sizeof(wk_element));
    for (int s = 1; s < plan->operands; s++) {
        if (plan->constants >> s & 1) {
            move(plan, s, wk_row(repeated[s - 1], plan->size[s]), wk_row(data[s], 0),
                 wk_min(n, BLOCK), 1);
            data[s] = repeated[s - 1];
        }
    }
    for (; n > BLOCK; n -= BLOCK) {
        apply(plan, BLOCK, data);
        for (int s = 0; s < plan->operands; s++)
            data[s] += plan->constants >> s & 1 ? 0 : BLOCK * plan->size[s];
    }
    apply(plan, n, data);
}

/* Threads split the run at multiples of this, so that they seldom share a cache line. */
enum { DENSE_UNIT = 64 };

static inline void run_dense(const void *job, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const map_plan *plan = job;
    int64_t first = begin * DENSE_UNIT, n = wk_min(end * DENSE_UNIT, plan->count) - first;
    char *data[WK_MAX_STREAMS] = {0};
    for (int s = 0; s < plan->operands; s++)
        data[s] =
            (char *)plan->view[s]->data + (plan->constants >> s & 1 ? 0 : first * plan->size[s]);
    if (!plan->constants)
        apply(plan, n, data);
    else if (only_moves(plan))
        move(plan, 0, wk_row(data[0], plan->size[0]), wk_row(data[1], 0), n, 1);
    else
        run_with_constants(plan, n, data);
}

typedef struct {
    const map_plan *plan;
    wk_nest tiles;
    int64_t full_width, full_rows, width, rows;
    int64_t step[WK_MAX_STREAMS], pitch[WK_MAX_STREAMS];
    unsigned buffered; /* a bit for each operand that passes through a buffer */
    unsigned uniform;  /* and for each input that is one value throughout */
    bool packed;       /* whether a tile's rows form one dense run */
} tile_job;

static void run_tile(const tile_job *job, char *const *corner, int64_t width, int64_t rows,
                     char (*buffer)[TILE_BYTES]) {
    const map_plan *plan = job->plan;
    wk_plane actual[WK_MAX_STREAMS] = {0}, seen[WK_MAX_STREAMS] = {0};
    for (int s = 0; s < plan->operands; s++)
        seen[s] = actual[s] = (wk_plane){corner[s], job->step[s], job->pitch[s]};
    if (only_moves(plan)) {
        move(plan, 0, actual[0], actual[1], width, rows);
        return;
    }
    for (int s = 0; s < plan->operands; s++) {
        if (job->uniform >> s & 1) {
            seen[s] = wk_row(buffer[s], plan->size[s]);
        } else if (job->buffered >> s & 1) {
            seen[s] = (wk_plane){buffer[s], plan->size[s], width * plan->size[s]};
            if (s > 0)
                move(plan, s, seen[s], actual[s], width, rows);
        }
    }
    for (int64_t row = 0; row < (job->packed ? 1 : rows); row++) {
        char *data[WK_MAX_STREAMS] = {0};
        for (int s = 0; s < plan->operands; s++)
            data[s] = seen[s].data + row * seen[s].pitch;
        apply(plan, job->packed ? width * rows : width, data);
    }
    if (job->buffered & 1)
        move(plan, 0, actual[0], seen[0], width, rows);
}

static void run_tiles(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const tile_job *job = argument;
    const map_plan *plan = job->plan;
    WK_BUFFER(buffer[WK_MAX_STREAMS], TILE_BYTES);
    for (int s = 1; s < plan->operands && !only_moves(plan); s++)
        if (job->uniform >> s & 1)
            move(plan, s, wk_row(buffer[s], plan->size[s]), wk_row(job->tiles.data[s], 0),
                 job->width * (job->packed ? job->rows : 1), 1);
    wk_cursor cursor;
    wk_cursor_seek(&cursor, &job->tiles, begin);
    for (int64_t tile = begin; tile < end; tile++, wk_cursor_advance(&cursor, 1))
        run_tile(job, cursor.data,
                 wk_min(job->width, job->full_width - cursor.index[0] * job->width),
                 wk_min(job->rows, job->full_rows - cursor.index[1] * job->rows), buffer);
}

/* Brings to loop 1 the loop along which some input is densest, if that is not loop 0. */
static bool pair_transposed_loops(wk_nest *nest) {
    for (int s = 1; s < nest->streams; s++) {
        int densest = 0;
        for (int d = 1; d < nest->rank; d++)
            if (nest->stride[d][s] != 0 &&
                wk_abs(nest->stride[d][s]) < wk_abs(nest->stride[densest][s]))
                densest = d;
        if (densest > 0) {
            wk_nest_swap(nest, 1, densest);
            return true;
        }
    }
    return false;
}

static void run_tiled(tile_job *job) {
    const map_plan *plan = job->plan;
    wk_nest *nest = &job->tiles;
    wk_nest_order(nest, 0);
    bool transposed = pair_transposed_loops(nest);
    job->full_width = job->width = nest->shape[0];
    job->full_rows = job->rows = nest->shape[1];
    job->packed = job->width < SHORT_ROW;
    job->buffered = job->uniform = 0;
    int64_t widest = 1;
    for (int s = 0; s < plan->operands; s++) {
        job->step[s] = nest->stride[0][s];
        job->pitch[s] = nest->stride[1][s];
        bool uniform = s > 0;
        for (int d = 0; d < nest->rank; d++)
            uniform = uniform && nest->stride[d][s] == 0;
        if (uniform)
            job->uniform |= 1U << s;
        else if (job->step[s] != plan->size[s] ||
                 (job->packed && job->pitch[s] != job->width * plan->size[s]))
            job->buffered |= 1U << s;
        widest = wk_max(widest, plan->size[s]);
    }
    if (job->width * job->rows * widest > TILE_BYTES) {
        int64_t room = TILE_BYTES / widest;
        job->width = wk_min(job->width, transposed ? room / wk_min(job->rows, TILE_ROWS) : room);
        job->rows = wk_min(job->rows, room / job->width);
    }
    wk_nest_block(nest, 0, job->width);
    wk_nest_block(nest, 1, job->rows);
    wk_parallel_for(wk_workers(plan->count, plan->grain), wk_nest_count(nest), run_tiles, job);
}

typedef struct {
    const map_plan *plan;
    wk_nest walk[WK_MAX_STREAMS];
    bool run_by_run;
} cursor_job;

static void run_cursors(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const cursor_job *job = argument;
    const map_plan *plan = job->plan;
    WK_BUFFER(buffer[WK_MAX_STREAMS], BLOCK * sizeof(wk_element));
    wk_stream stream[WK_MAX_STREAMS];
    wk_stream_seek(&stream[0], &job->walk[0], plan->view[0]->dtype, begin);
    const int operands = plan->operands;
    for (int s = 1; s < operands; s++)
        wk_stream_seek(&stream[s], &job->walk[s], plan->view[s]->dtype, begin);
    for (int64_t n; begin < end; begin += n) {
        n = wk_min(end - begin, BLOCK);
        /* The elements of one run are distinct, unless its stride is 0. */
        if (job->run_by_run)
            n = job->walk[0].stride[0][0] ? wk_min(n, wk_cursor_run(&stream[0].cursor)) : 1;
        char *data[WK_MAX_STREAMS] = {buffer[0]};
        for (int s = 1; s < operands; s++)
            data[s] = wk_stream_read(&stream[s], n, buffer[s]);
        apply(plan, n, data);
        wk_stream_write(&stream[0], n, buffer[0], plan->view[0]->dtype);
    }
}

static __attribute__((noinline)) void run_strided(const wick_context *context,
                                                  const map_plan *plan) {
    cursor_job cursors;
    tile_job tiles;
    cursors.plan = tiles.plan = plan;
    wk_nest_of(&cursors.walk[0], plan->view[0], plan->view[0]);
    for (int s = 1; s < plan->operands; s++)
        wk_nest_of(&cursors.walk[s], plan->view[s],
                   wk_walk_shape(context, plan->view[0], plan->view[s]));
    cursors.run_by_run = wk_may_overlap_itself(plan->view[0]);
    if (!cursors.run_by_run && wk_nest_merge(&tiles.tiles, cursors.walk, plan->operands))
        run_tiled(&tiles);
    else
        wk_parallel_for(cursors.run_by_run ? 1 : wk_workers(plan->count, plan->grain), plan->count,
                        run_cursors, &cursors);
}

/* `cost` compares an element with a cheap operation. */
static inline void run(const wick_context *context, map_plan *plan, int64_t cost) {
    int64_t count = wk_dense_count(plan->view[0]),
            bytes = plan->size[0] = wick_dtype_size(plan->view[0]->dtype);
    bool dense = count >= 0;
    plan->count = dense ? count : wick_count(plan->view[0]);
    plan->constants = 0;
    for (int s = 1; s < plan->operands; s++) {
        bytes += plan->size[s] = wick_dtype_size(plan->view[s]->dtype);
        if (plan->view[s]->rank == 0)
            plan->constants |= 1U << s;
        else
            dense = dense && wk_dense_count(plan->view[s]) == count;
    }
    plan->grain = plan->count * cost < WK_GRAIN / 4
                      ? WK_GRAIN
                      : wk_grain(cost * (dense ? 1 : 2) * wk_ceil_div(bytes, 12));
    if (dense)
        wk_parallel_for(wk_workers(count, plan->grain), wk_ceil_div(count, DENSE_UNIT), run_dense,
                        plan);
    else
        run_strided(context, plan);
}

wick_status wk_cpu_copy(const wick_context *context, const wick_view *out,
                        const wick_view *source) {
    map_plan plan;
    plan.operands = 2;
    plan.view[0] = out;
    plan.view[1] = source;
    plan.loop = NULL;
    plan.copy = wk_loops.of[source->dtype].convert_to[out->dtype];
    run(context, &plan, 1);
    return WICK_OK;
}

/* Looks ahead, so that an op that would divide by zero writes nothing. */
static __attribute__((noinline)) wick_status
check_divisors(const wick_context *context, const wick_call *call, wick_dtype dtype) {
    int last = wk_ops[call->op].operand_count - 1;
    WK_BUFFER(buffer[2], BLOCK * sizeof(wk_element));
    wk_nest walk[2];
    wk_stream stream[2];
    for (int i = 0; i < 2; i++) {
        const wick_view *view = call->operand[last - 1 + i];
        wk_nest_of(&walk[i], view, wk_walk_shape(context, call->operand[0], view));
        wk_stream_seek(&stream[i], &walk[i], dtype, 0);
    }
    /* A constant divisor that is safe beside 0, the worst dividend, is safe throughout. */
    bool (*undefined)(int64_t, const void *, const void *) = wk_loops.of[dtype].undefined[call->op];
    if (call->operand[last]->rank == 0 &&
        !undefined(1, &(wk_element){.i64 = 0}, call->operand[last]->data))
        return WICK_OK;
    for (int64_t left = wick_count(call->operand[0]); left > 0; left -= BLOCK) {
        int64_t n = wk_min(left, BLOCK);
        if (undefined(n, wk_stream_read(&stream[0], n, buffer[0]),
                      wk_stream_read(&stream[1], n, buffer[1])))
            return wick_fail(WICK_DIVISION_BY_ZERO, last, "integer division by zero in %s",
                             wk_ops[call->op].name);
    }
    return WICK_OK;
}

static inline int64_t cost_of(wick_op op) {
    if ((op >= WICK_OP_EXP && op <= WICK_OP_TANH) || (op >= WICK_OP_FMOD && op <= WICK_OP_ATAN2) ||
        (op >= WICK_OP_EXPM1 && op <= WICK_OP_POLYGAMMA))
        return 12;
    return op == WICK_OP_DIV || op == WICK_OP_ADDCDIV || op == WICK_OP_SQRT || op == WICK_OP_RSQRT
               ? 2
               : 1;
}

wick_status wk_cpu_map(const wick_context *context, const wick_call *call, wick_dtype dtype) {
    const wick_op_info *info = &wk_ops[call->op];
    wick_dtype working = dtype == WICK_F16 ? WICK_F32 : dtype;
    map_plan plan;
    plan.operands = info->operand_count;
    plan.loop = wk_loops.of[working].map[call->op];
    plan.converts = false;
    assert(plan.loop && plan.operands > 1);
    for (int i = 0; i < info->scalars; i++)
        WK_TRY(wk_element_from(&plan.scalar[i], working, call->scalar[i]));
    if (wk_loops.of[working].undefined[call->op])
        WK_TRY(check_divisors(context, call, working));
    for (int s = 0; s < plan.operands; s++) {
        wick_dtype stored = (plan.view[s] = call->operand[s])->dtype;
        wick_dtype seen = info->operands[s] == 'T'            ? working
                          : wick_dtype_in(stored, WICK_MASKS) ? stored
                                                              : WICK_BOOL;
        plan.convert[s] = NULL;
        if (seen != stored) {
            plan.convert[s] = s == 0 ? wk_loops.of[seen].convert_to[stored]
                                     : wk_loops.of[stored].convert_to[seen];
            plan.converts = true;
        }
    }
    run(context, &plan, cost_of(call->op));
    return WICK_OK;
}
