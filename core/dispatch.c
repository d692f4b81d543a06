#include "checks.h"
#include "cpu/shortcut.h"
#include "scratch.h"

const wick_op_info wk_ops[WICK_OP_COUNT] = {
#define WICK_OP(constant, name, kind, dtypes, outputs, operands, scalars, shapes) \
    {#name,  shapes, operands, WICK_##dtypes, WICK_KIND_##kind, outputs, sizeof(operands) - 1, \
     scalars},
#include <wick/ops.def>
};

const wick_op_info *wick_op_describe(wick_op op) {
    return (unsigned)op < WICK_OP_COUNT ? &wk_ops[op] : NULL;
}

/* Checks presence, dtypes and devices, and finds the dtype that the op works in and its device. */
static inline wick_status check_operands(const wick_call *call, wick_dtype *dtype,
                                         wick_device *device) {
    const wick_op_info *info = &wk_ops[call->op];
    unsigned working = info->dtypes;
    bool placed = false;
    for (int i = 0; i < info->operand_count; i++) {
        const wick_view *view = call->operand[i];
        char role = info->operands[i];
        if (!view && role >= 'a')
            continue;
        if (!view)
            return wick_fail(WICK_BAD_ARGUMENT, i, "%s lacks operand %d", info->name, i);
        role &= ~('a' - 'A');
        unsigned allowed = role == 'T'   ? working
                           : role == 'A' ? WICK_ANY_DTYPE
                           : role == 'M' ? WICK_MASKS
                                         : 1U << (role == 'L' ? WICK_I64 : WICK_I32);
        if (view->dtype >= WICK_DTYPE_COUNT || !wick_dtype_in(view->dtype, allowed)) {
            if (role == 'T' && working != info->dtypes)
                return wick_fail(WICK_BAD_DTYPE, i, "%s cannot mix %s with %s", info->name,
                                 wick_dtype_name(*dtype), wick_dtype_name(view->dtype));
            return wick_fail(WICK_BAD_DTYPE, i, "%s is not defined for %s as operand %d",
                             info->name, wick_dtype_name(view->dtype), i);
        }
        if (role == 'T') {
            *dtype = view->dtype;
            working = 1U << view->dtype;
        }
        if (view->device == WICK_NOWHERE)
            return wk_fail_to_serve(view->device);
        if (!placed)
            *device = view->device;
        placed = true;
        if (view->device != *device &&
            (i < info->outputs || view->rank > 0 || view->device != WICK_CPU))
            return wick_fail(WICK_BAD_DEVICE, i, "the operands of %s are on different devices",
                             info->name);
    }
    if (info->scalars && !call->scalar)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND, "%s lacks its scalars", info->name);
    return WICK_OK;
}

/* Whether drivers of this kind let the input be the very view that is the first output. */
static bool works_in_place(wick_kind kind, int input) {
    return kind == WICK_KIND_MAP || kind == WICK_KIND_SCAN || kind == WICK_KIND_TRIANGLE ||
           kind == WICK_KIND_SORT || (kind == WICK_KIND_PRODUCT && input == 1);
}

/* A bit for each operand that must be replaced by a temporary: an input that an output would
 * overwrite, an output that overlaps an earlier one, or one that overlaps itself where the kind
 * gives that no meaning. */
static inline unsigned find_hazards(const wick_call *call) {
    const wick_op_info *info = &wk_ops[call->op];
    unsigned hazards = 0;
    for (int o = 0; o < info->outputs; o++) {
        const wick_view *out = call->operand[o];
        if (!out)
            continue;
        if (info->kind != WICK_KIND_MAP && info->kind != WICK_KIND_INDEX && out->rank > 0 &&
            wk_may_overlap_itself(out)) {
            hazards |= 1U << o;
            continue;
        }
        for (int i = o + 1; i < info->operand_count; i++) {
            const wick_view *other = call->operand[i];
            if (other && wk_may_overlap(out, other) &&
                !(o == 0 && i >= info->outputs && works_in_place(info->kind, i) &&
                  wk_same_elements(out, other)))
                hazards |= 1U << i;
        }
    }
    return hazards;
}

wick_status wk_run_on_copies(const wick_context *context, const wick_call *call,
                             wick_driver *driver, wick_dtype dtype, unsigned replaced,
                             wick_dtype half_as) {
    const wick_op_info *info = &wk_ops[call->op];
    WK_SCOPE(scope, context);
    wick_call staged = *call;
    wick_view copies[WICK_MAX_OPERANDS];
    for (int i = 0; i < info->operand_count; i++) {
        const wick_view *view = call->operand[i];
        if (!(replaced >> i & 1))
            continue;
        WK_TRY(wk_temporary_copy(&scope, &copies[i], view,
                                 view->dtype == WICK_F16 ? half_as : view->dtype));
        staged.operand[i] = &copies[i];
    }
    WK_TRY(driver(context, &staged, dtype));
    for (int o = 0; o < info->outputs; o++)
        if (replaced >> o & 1)
            WK_TRY(wick_copy(context, call->operand[o], &copies[o]));
    return WICK_OK;
}

wick_status wk_via_float(const wick_context *context, const wick_call *call, wick_driver *driver) {
    unsigned halves = 0;
    for (int i = 0; i < wk_ops[call->op].operand_count; i++)
        if (call->operand[i] && call->operand[i]->dtype == WICK_F16)
            halves |= 1U << i;
    return wk_run_on_copies(context, call, driver, WICK_F32, halves, WICK_F32);
}

static bool has_work(const wick_call *call) {
    /* An empty output of a mask op still has to match the mask, which only the driver can tell. */
    const wick_op_info *info = &wk_ops[call->op];
    if (info->kind == WICK_KIND_MASK)
        return wick_count(call->operand[1]) > 0 || wick_count(call->operand[0]) > 0;
    if (info->kind == WICK_KIND_INDEX)
        return wick_count(call->operand[1]) > 0;
    return wick_count(call->operand[call->operand[0] ? 0 : 1]) > 0;
}

static __attribute__((noinline)) wick_status check_and_run(const wick_context *context,
                                                           const wick_call *call) {
    wick_dtype dtype = WICK_BOOL;
    wick_device device = WICK_CPU;
    WK_TRY(check_operands(call, &dtype, &device));
    WK_TRY(wk_check_call(context, call));

    const wick_backend *backend = &wk_cpu_backend;
    if (device != WICK_CPU)
        WK_TRY(wk_backend_of(&backend, device));
    wick_driver *driver = backend->driver[wk_ops[call->op].kind];
    if (!driver)
        return wick_fail(WICK_BAD_DEVICE, 0, "the backend of this device lacks %s",
                         wk_ops[call->op].name);
    if (!has_work(call))
        return WICK_OK;
    unsigned hazards = find_hazards(call);
    return hazards ? wk_run_on_copies(context, call, driver, dtype, hazards, WICK_F16)
                   : driver(context, call, dtype);
}

wick_status wick_dispatch(const wick_context *context, const wick_call *call) {
    if ((unsigned)call->op >= WICK_OP_COUNT)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND, "there is no op %d", call->op);
    const wick_op_info *info = &wk_ops[call->op];
    if (info->kind == WICK_KIND_MAP && wk_shortcut_map(context, call, info))
        return WICK_OK;
    return check_and_run(context, call);
}
