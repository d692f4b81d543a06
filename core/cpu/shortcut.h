/* Small, plain calls go straight to a loop, since the general set-up would cost more than the work.
 * Each function returns false, having done nothing, unless it is sure that the call is valid. */
#ifndef WK_SHORTCUT_H
#define WK_SHORTCUT_H

#include "loops.h"
#include "overlap.h"

#include <string.h>

enum { WK_SHORT_COUNT = 4096, WK_SHORT_CONSTANT = 128 };

static inline bool wk_is_plain(const wick_view *view, wick_dtype dtype) {
    return view && view->dtype == dtype && view->device == WICK_CPU;
}

static inline bool wk_pairs_densely(const wick_context *context, const wick_view *view,
                                    const wick_view *other, int64_t count) {
    return wk_dense_count(view) == count &&
           (wk_follows(context, WICK_PAIR_BY_COUNT) || wick_same_shape(view, other));
}

static inline wk_extent wk_dense_extent(const wick_view *view, int64_t bytes) {
    return (wk_extent){(uintptr_t)view->data, (uintptr_t)view->data + (uintptr_t)bytes};
}

static inline bool wk_element_of(wk_element *element, wick_dtype dtype, const wick_scalar *scalar) {
    if (dtype == WICK_F32)
        element->f32 = (float)wick_scalar_to_double(*scalar);
    return dtype == WICK_F32 || wk_element_from(element, dtype, *scalar) == WICK_OK;
}

static inline bool wk_shortcut_fill(wick_dtype dtype, void *out, const wick_scalar *value,
                                    int64_t n) {
    wk_element element;
    if (n <= 0 || n > WK_SHORT_COUNT || dtype >= WICK_DTYPE_COUNT ||
        !wk_element_of(&element, dtype, value))
        return false;
    wk_loops.of[dtype].moves.fill(n, out, &element);
    return true;
}

static inline bool wk_is_or_avoids(const void *input, const void *out, int64_t bytes) {
    return input == out ||
           (uintptr_t)input - (uintptr_t)out + (uintptr_t)bytes - 1 >= 2 * (uintptr_t)bytes - 1;
}

/* a + scalar * b, which convolutions call for each row of an image, is not worth a further call. */
#define WK_ADD_SCALED_ROW(T) \
    typedef T vector __attribute__((vector_size(16), aligned(sizeof(T)), may_alias)); \
    const int64_t bytes = n * (int64_t)sizeof(T), lanes = 16 / sizeof(T); \
    if (!wk_is_or_avoids(a, out, bytes) || !wk_is_or_avoids(b, out, bytes)) \
        return false; \
    const T factor = (T)wick_scalar_to_double(*scalar), *x = a, *y = b; \
    int64_t i = 0; \
    for (; i + lanes <= n; i += lanes) \
        *(vector *)((T *)out + i) = *(const vector *)(x + i) + factor * *(const vector *)(y + i); \
    for (; i < n; i++) \
        ((T *)out)[i] = x[i] + factor * y[i]; \
    return true

static inline bool wk_shortcut_row(wick_dtype dtype, void *out, const void *a, const void *b,
                                   const wick_scalar *scalar, int64_t n) {
    if (n <= 0 || n > 64 || (dtype != WICK_F32 && dtype != WICK_F64))
        return false;
    if (dtype == WICK_F32) {
        WK_ADD_SCALED_ROW(float);
    }
    WK_ADD_SCALED_ROW(double);
}

static inline bool wk_shortcut_arrays(wick_op op, wick_dtype dtype, void *out, const void *a,
                                      const void *b, const wick_scalar *value, int64_t n) {
    if (n <= 0 || n > (b ? WK_SHORT_COUNT : WK_SHORT_CONSTANT) || dtype >= WICK_DTYPE_COUNT ||
        dtype == WICK_BOOL ||
        !((op >= WICK_OP_ADD && op <= WICK_OP_DIV) || (op == WICK_OP_ADD_SCALED && b)))
        return false;
    const wk_typed_loops *loops = &wk_loops.of[dtype];
    const int64_t bytes = n * wick_dtype_size(dtype);
    wk_element scalar[2], repeated[WK_SHORT_CONSTANT];
    if (!loops->map[op] || loops->undefined[op] || !wk_is_or_avoids(a, out, bytes) ||
        !wk_is_or_avoids(b, out, bytes) || !wk_element_of(scalar, dtype, value))
        return false;
    if (!b)
        loops->moves.fill(n, repeated, scalar);
    loops->map[op](n, out, a, b ? b : repeated, NULL, scalar);
    return true;
}

static inline bool wk_shortcut_map(const wick_context *context, const wick_call *call,
                                   const wick_op_info *info) {
    const wick_view *out = call->operand[0];
    /* Only ops whose operands all have one dtype. */
    if (!out || out->dtype >= WICK_DTYPE_COUNT || out->device != WICK_CPU ||
        info->operands[0] != 'T' || call->op == WICK_OP_WHERE)
        return false;
    wick_dtype dtype = out->dtype;
    const wk_typed_loops *loops = &wk_loops.of[dtype];
    int64_t count = wk_dense_count(out), size = wick_dtype_size(dtype), bytes = count * size;
    if (count <= 0 || count > WK_SHORT_COUNT || dtype == WICK_BOOL || !loops->map[call->op] ||
        loops->undefined[call->op] || (info->scalars && !call->scalar))
        return false;
    const void *data[3] = {0};
    wk_element repeated[WK_SHORT_CONSTANT], scalar[2];
    for (int i = 1; i < info->operand_count; i++) {
        const wick_view *input = call->operand[i];
        if (!wk_is_plain(input, dtype))
            return false;
        data[i - 1] = input->data;
        if (i == 2 && input->rank == 0 && count <= WK_SHORT_CONSTANT) {
            loops->moves.fill(count, repeated, input->data);
            data[i - 1] = repeated;
        } else if (!wk_pairs_densely(context, input, out, count) ||
                   !wk_is_or_avoids(input->data, out->data, bytes)) {
            return false;
        }
    }
    for (int i = 0; i < info->scalars; i++)
        if (!wk_element_of(&scalar[i], dtype, &call->scalar[i]))
            return false;
    loops->map[call->op](count, out->data, data[0], data[1], data[2], scalar);
    return true;
}

/* The sum of all of `x`, as an accumulator. */
static inline bool wk_shortcut_sum(const wick_view *x, wk_element *sum) {
    int64_t count = wk_dense_count(x);
    if (count <= 0 || count > WK_FOLD_RUN || x->device != WICK_CPU ||
        x->dtype >= WICK_DTYPE_COUNT || x->dtype == WICK_F16)
        return false;
    *sum = wk_loops.of[x->dtype].fold[WK_FOLD_SUM](count, x->data, NULL, NULL);
    return true;
}

static inline bool wk_shortcut_copy(const wick_context *context, const wick_view *out,
                                    const wick_view *source) {
    if (out->dtype >= WICK_DTYPE_COUNT || out->device != WICK_CPU ||
        !wk_is_plain(source, out->dtype))
        return false;
    int64_t count = wk_dense_count(out), size = wick_dtype_size(out->dtype);
    if (count <= 0 || count > WK_SHORT_COUNT)
        return false;
    if (wk_pairs_densely(context, source, out, count)) {
        memmove(out->data, source->data, (size_t)(count * size));
        return true;
    }
    /* A constant, a vector or a matrix is one plane. */
    int rank = source->rank;
    if (rank > 2 || (rank > 0 && (wick_count(source) != count ||
                                  !wk_pairs_densely(context, out, source, count))))
        return false;
    if (wk_extents_meet(wk_dense_extent(out, count * size), wk_extent_of(source)))
        return false;
    int64_t width = rank > 0 ? source->shape[rank - 1] : count;
    wk_plane from = {source->data, rank > 0 ? source->stride[rank - 1] * size : 0,
                     rank == 2 ? source->stride[0] * size : 0};
    wk_loops.of[out->dtype].moves.move((wk_plane){out->data, size, width * size}, from, width,
                                       rank == 2 ? source->shape[0] : 1);
    return true;
}

#endif
