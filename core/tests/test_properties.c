/* What holds for every op in every dtype. Each test takes one op, and is seeded by it. */
#include "examples.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    array *operand[WICK_MAX_OPERANDS];
    const wick_view *view[WICK_MAX_OPERANDS];
} operands;

static operands copy_operands(const example *given, bool scrambled) {
    operands copy = {0};
    for (int i = 0; i < given->info->operand_count; i++) {
        copy.operand[i] = copy_array(given->call.operand[i], scrambled && random_in(0, 3));
        copy.view[i] = &copy.operand[i]->view;
    }
    return copy;
}

static operands plain_result(example *given) {
    operands result = copy_operands(given, false);
    wick_set_threads(1);
    REQUIRE(run_example(given, NULL, result.view) == WICK_OK, "%s: %s", given->info->name,
            wick_last_error()->message);
    wick_set_threads(3);
    return result;
}

/* Sums of floats may be grouped otherwise in another layout, or by OpenBLAS's threads. */
static double tolerance_of(const example *given, bool same_layout) {
    wick_kind kind = given->info->kind;
    bool by_blas =
        kind == WICK_KIND_PRODUCT || kind == WICK_KIND_CONVOLUTION || kind == WICK_KIND_LINALG;
    if (!by_blas && (same_layout || kind != WICK_KIND_REDUCE))
        return 0;
    return given->dtype == WICK_F64   ? 1e-12
           : given->dtype == WICK_F32 ? 1e-5
           : given->dtype == WICK_F16 ? 2e-3
                                      : 0;
}

static void require_same_outcome(const example *given, const operands *actual,
                                 const operands *expected, double tolerance) {
    for (int i = 0; i < given->info->operand_count; i++) {
        bool output = i < given->info->outputs;
        require_equal(given, i, actual->view[i],
                      output ? expected->view[i] : given->call.operand[i], output ? tolerance : 0);
        REQUIRE(sentinels_intact(actual->operand[i]), "%s wrote outside operand %d",
                given->info->name, i);
    }
}

/* The first `large` rounds of each dtype are large. */
static void for_each_example(wick_op op, int rounds, int large, void (*check)(example *)) {
    const char *more = getenv("WICK_TEST_SEED");
    seed_tests(op + (more ? 1000 * strtoull(more, NULL, 10) : 0));
    for (wick_dtype dtype = 0; dtype < WICK_DTYPE_COUNT; dtype++) {
        for (int round = 0; round < rounds && wick_dtype_in(dtype, wick_op_describe(op)->dtypes);
             round++) {
            example given;
            make_example(&given, op, dtype,
                         round < large &&
                             (dtype == WICK_F32 || dtype == WICK_F64 || dtype == WICK_U8));
            check(&given);
            free_arrays();
        }
    }
}

static void check_layouts(example *given) {
    operands expected = plain_result(given), actual = copy_operands(given, true);
    OK(run_example(given, NULL, actual.view));
    require_same_outcome(given, &actual, &expected, tolerance_of(given, false));
}

START_TEST(layout_does_not_matter) {
    for_each_example(_i, 12, 1, check_layouts);
}
END_TEST

static void check_threads(example *given) {
    if (given->dtype != WICK_F32 && given->dtype != WICK_F64)
        return;
    /* With every bit of the inputs in use, any change in the order of a sum would show. */
    const wick_view *x = given->call.operand[given->info->operand_count - 1];
    for (int64_t i = 0, count = wick_count(x); i < count && x->dtype == given->dtype; i++)
        set_at(x, i, value_at(x, i) * 0.987654321);
    operands expected = plain_result(given), actual = copy_operands(given, false);
    OK(run_example(given, NULL, actual.view));
    require_same_outcome(given, &actual, &expected, tolerance_of(given, true));
}

START_TEST(the_thread_count_does_not_matter) {
    for_each_example(_i, 1, 1, check_threads);
}
END_TEST

/* Puts an output and an input in one block, at the same address or a few elements apart. */
static void check_aliasing(example *given) {
    const wick_op_info *info = given->info;
    if (info->outputs == info->operand_count)
        return;
    int o = (int)random_in(0, info->outputs - 1),
        i = (int)random_in(info->outputs, info->operand_count - 1);
    operands actual = copy_operands(given, random_in(0, 1));
    const array *out = actual.operand[o], *input = actual.operand[i];
    size_t shift = random_in(0, 1) ? 0 : 8 * (size_t)random_in(1, 3);
    array *shared =
        new_array(WICK_U8, 1, (int64_t[]){(int64_t)(out->bytes + input->bytes + shift)}, false);
    wick_view moved_out = out->view, moved_input = input->view;
    moved_out.data = shared->block + shift + ((unsigned char *)out->view.data - out->block);
    moved_input.data = shared->block + ((unsigned char *)input->view.data - input->block);
    memcpy(shared->block + shift, out->block, out->bytes);
    for (int64_t at = 0; at < wick_count(&moved_input); at++)
        memcpy(address_at(&moved_input, at), address_at(&input->view, at),
               (size_t)wick_dtype_size(moved_input.dtype));
    actual.view[o] = &moved_out;
    actual.view[i] = &moved_input;

    /* Some ops keep or add to what the output holds, which is now partly the input's bytes. */
    given->call.operand[o] = &copy_array(&moved_out, false)->view;
    operands expected = plain_result(given);
    OK(run_example(given, NULL, actual.view));
    for (int k = 0; k < info->outputs; k++)
        require_equal(given, k, actual.view[k], expected.view[k], tolerance_of(given, false));
}

START_TEST(an_output_may_share_memory_with_an_input) {
    for_each_example(_i, 8, 0, check_aliasing);
}
END_TEST

typedef struct {
    int until_failure, held;
} ration;

static void *allocate_rationed(void *state, wick_device device, void *stream, size_t bytes) {
    (void)device, (void)stream;
    ration *self = state;
    if (self->until_failure-- == 0)
        return NULL;
    self->held++;
    return malloc(bytes);
}

static void release_rationed(void *state, wick_device device, void *stream, void *block) {
    (void)device, (void)stream;
    ((ration *)state)->held--;
    free(block);
}

static void check_allocation_failures(example *given) {
    operands expected = plain_result(given);
    for (int n = 0;; n++) {
        ration memory = {n, 0};
        const wick_context context = {
            .scratch = &(wick_allocator){allocate_rationed, release_rationed, &memory}};
        operands actual = copy_operands(given, true);
        wick_status status = run_example(given, &context, actual.view);
        REQUIRE(memory.held == 0, "%s leaks when allocation %d fails", given->info->name, n);
        if (memory.until_failure >= 0) {
            REQUIRE(status == WICK_OK, "%s: %s", given->info->name, wick_last_error()->message);
            require_same_outcome(given, &actual, &expected, tolerance_of(given, false));
            return;
        }
        REQUIRE(status == WICK_OUT_OF_MEMORY, "%s hides the failure of allocation %d",
                given->info->name, n);
        for (int i = 0; i < given->info->operand_count; i++)
            require_equal(given, i, actual.view[i], given->call.operand[i], 0);
    }
}

START_TEST(a_failed_allocation_changes_nothing) {
    for_each_example(_i, 2, 0, check_allocation_failures);
}
END_TEST

START_TEST(other_dtypes_are_refused) {
    seed_tests((uint64_t)_i);
    for (wick_dtype dtype = 0; dtype < WICK_DTYPE_COUNT; dtype++) {
        example given;
        make_example(&given, _i, dtype, false);
        wick_status expected = wick_dtype_in(dtype, given.info->dtypes) ? WICK_OK : WICK_BAD_DTYPE;
        REQUIRE(run_example(&given, NULL, given.call.operand) == expected, "%s on %s",
                given.info->name, wick_dtype_name(dtype));
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, layout_does_not_matter, 0, WICK_OP_COUNT);
    tcase_add_loop_test(tests, the_thread_count_does_not_matter, 0, WICK_OP_COUNT);
    tcase_add_loop_test(tests, an_output_may_share_memory_with_an_input, 0, WICK_OP_COUNT);
    tcase_add_loop_test(tests, a_failed_allocation_changes_nothing, 0, WICK_OP_COUNT);
    tcase_add_loop_test(tests, other_dtypes_are_refused, 0, WICK_OP_COUNT);
}
