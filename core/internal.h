/* Helpers that the whole core shares. Names that begin with wk_ are not exported. */
#ifndef WK_INTERNAL_H
#define WK_INTERNAL_H

#include <wick/wick.h>

/* Returns from the calling function unless the expression gives WICK_OK. */
#define WK_TRY(expression) \
    do { \
        wick_status wk_status = (expression); \
        if (__builtin_expect(wk_status != WICK_OK, 0)) \
            return wk_status; \
    } while (0)

/* A view's shape as a string for "%s". */
#define WK_SHAPE(view) (wick_describe_shape((view)->rank, (view)->shape).text)

#define WK_HIDDEN __attribute__((visibility("hidden")))

static inline int64_t wk_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t wk_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t wk_abs(int64_t a) {
    return a < 0 ? -a : a;
}

static inline int64_t wk_ceil_div(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

static inline bool wk_follows(const wick_context *context, unsigned convention) {
    return context && (context->conventions & convention);
}

/* The count of a contiguous view, or -1 for any other. */
static inline int64_t wk_dense_count(const wick_view *view) {
    int64_t step = 1;
    for (int d = view->rank - 1; d >= 0; d--) {
        if (view->stride[d] != step && view->shape[d] != 1)
            return -1;
        step *= view->shape[d];
    }
    return step;
}

/* One element of any dtype. It also serves as an accumulator, in `i64` or `f64`. */
typedef union {
    uint8_t u8;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    wick_half f16;
    float f32;
    double f64;
} wk_element;

static inline wick_dtype wk_accumulator_dtype(wick_dtype dtype) {
    return wick_dtype_in(dtype, WICK_FLOATING) ? WICK_F64 : WICK_I64;
}

/* Converts a scalar, and fails if an integer dtype cannot hold it. */
wick_status wk_element_from(wk_element *element, wick_dtype dtype, wick_scalar scalar);

/* A host view of rank 0. */
static inline wick_view wk_single(void *element, wick_dtype dtype) {
    return (wick_view){element, NULL, NULL, 0, (uint8_t)dtype, WICK_CPU};
}

static inline wick_view wk_with_dims(const wick_view *view, int rank, const int64_t *shape,
                                     const int64_t *stride) {
    return (wick_view){view->data, shape, stride, rank, view->dtype, view->device};
}

wick_status wk_check_dim(const wick_view *view, int dim);

extern WK_HIDDEN const wick_op_info wk_ops[WICK_OP_COUNT];
extern WK_HIDDEN const wick_backend wk_cpu_backend;

/* Runs a driver with row-major copies in place of the operands whose bits are set in `replaced`,
 * and copies such outputs back. Copies of f16 operands have the dtype `half_as`. */
wick_status wk_run_on_copies(const wick_context *context, const wick_call *call,
                             wick_driver *driver, wick_dtype dtype, unsigned replaced,
                             wick_dtype half_as);

/* Runs a driver that has no f16 loops on f32 copies of the f16 operands. */
wick_status wk_via_float(const wick_context *context, const wick_call *call, wick_driver *driver);

static inline void *wk_stream_of(const wick_context *context, wick_device device) {
    return device != WICK_CPU && context && context->streams ? context->streams[device - 1] : NULL;
}

/* Finds the backend of a device, or fails. */
wick_status wk_backend_of(const wick_backend **backend, wick_device device);
wick_status wk_fail_to_serve(wick_device device);

#endif
