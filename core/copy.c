#include "checks.h"
#include "cpu/shortcut.h"
#include "scratch.h"

#include <inttypes.h>

static __attribute__((noinline)) wick_status
copy_in_general(const wick_context *context, const wick_view *out, const wick_view *source) {
    if (out->dtype >= WICK_DTYPE_COUNT || source->dtype >= WICK_DTYPE_COUNT)
        return wick_fail(WICK_BAD_DTYPE, out->dtype < WICK_DTYPE_COUNT,
                         "copy was given an unknown dtype");
    int64_t count = wick_count(out);
    WK_TRY(wk_check_pairing(context, out, count, source, 1));
    const wick_backend *backend = &wk_cpu_backend;
    if (out->device != WICK_CPU)
        WK_TRY(wk_backend_of(&backend, out->device));
    if (source->device != WICK_CPU)
        WK_TRY(wk_backend_of(&backend, source->device));
    if (count == 0)
        return WICK_OK;
    if (!wk_may_overlap(out, source))
        return backend->copy(context, out, source);
    if (out->dtype == source->dtype && wk_same_elements(out, source))
        return WICK_OK;
    WK_SCOPE(scope, context);
    wick_view saved;
    WK_TRY(wk_temporary_copy(&scope, &saved, source, source->dtype));
    return backend->copy(context, out, &saved);
}

wick_status wick_copy(const wick_context *context, const wick_view *out, const wick_view *source) {
    return wk_shortcut_copy(context, out, source) ? WICK_OK : copy_in_general(context, out, source);
}

wick_status wick_fill(const wick_context *context, const wick_view *out, wick_scalar value) {
    if (out->device == WICK_CPU &&
        wk_shortcut_fill(out->dtype, out->data, &value, wk_dense_count(out)))
        return WICK_OK;
    wk_element element;
    WK_TRY(wk_element_from(&element, out->dtype, value));
    wick_view source = wk_single(&element, out->dtype);
    return wick_copy(context, out, &source);
}

wick_status wick_swap(const wick_context *context, const wick_view *a, const wick_view *b) {
    WK_TRY(wk_check_pairing(context, b, wick_count(b), a, 0));
    WK_SCOPE(scope, context);
    wick_view saved;
    WK_TRY(wk_temporary_copy(&scope, &saved, a, a->dtype));
    WK_TRY(wick_copy(context, a, b));
    return wick_copy(context, b, &saved);
}

wick_status wick_concatenate(const wick_context *context, const wick_view *out,
                             const wick_view *inputs, int count, int dim) {
    WK_TRY(wk_check_dim(out, dim));
    int64_t dims[WICK_DIMS(out->rank)], total = 0;
    wick_view part;
    bool overlaps = false;
    for (int i = 0; i < count; i++) {
        const wick_view *input = &inputs[i];
        if (input->rank != out->rank ||
            wick_narrow(&part, dims, out, dim, total, input->shape[dim]) != WICK_OK ||
            !wick_same_shape(&part, input))
            return wick_fail(WICK_BAD_SHAPE, 1 + i,
                             "size mismatch: %s does not fit %s at position %" PRId64
                             " of dimension %d",
                             WK_SHAPE(input), WK_SHAPE(out), total, dim);
        overlaps = overlaps || (wk_may_overlap(out, input) && !wk_same_elements(&part, input));
        total += input->shape[dim];
    }
    if (total != out->shape[dim])
        return wick_fail(WICK_BAD_SHAPE, 0,
                         "size mismatch: the inputs fill only %" PRId64 " of dimension %d of %s",
                         total, dim, WK_SHAPE(out));

    WK_SCOPE(scope, context);
    wick_view target = *out;
    if (overlaps)
        WK_TRY(wk_temporary(&scope, &target, out, out->dtype));
    total = 0;
    for (int i = 0; i < count; total += inputs[i++].shape[dim]) {
        WK_TRY(wick_narrow(&part, dims, &target, dim, total, inputs[i].shape[dim]));
        WK_TRY(wick_copy(context, &part, &inputs[i]));
    }
    return overlaps ? wick_copy(context, out, &target) : WICK_OK;
}
