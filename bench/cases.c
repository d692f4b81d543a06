/* bench/pytorch.py has the same cases. The operands last as long as the process. */
#ifndef TH_GENERIC_FILE
#include "cases.h"

#define own(name) TH_CONCAT_3(name, _, Real)
#define T THTensor_

/* A new tensor of a type, with these strides (or NULL) and sizes. */
#define NEW(Type, strides, ...) \
    ({ \
        long size[] = {__VA_ARGS__}; \
        TH_CONCAT_3(TH, Type, Tensor) *made = TH_CONCAT_3(TH, Type, Tensor_new)(); \
        TH_CONCAT_3(TH, Type, Tensor_resizeNd)(made, sizeof size / sizeof *size, size, strides); \
        made; \
    })
#define DRAWN(strides, ...) own(drawn)(NEW(Real, strides, __VA_ARGS__))
#define STRIDES(...) ((long[]){__VA_ARGS__})

static THGenerator *generator;
static THDoubleTensor *doubles, *doubles_out;
static THHalfTensor *halves;
static THByteTensor *mask, *truths, *pixels;
static THIntTensor *integers[3];
static THLongTensor *line_index, *full_index, *positions, *flat_positions, *coordinates;

static void prepare_other_types(long n) {
    /* Without these, the original runs its slowest loops. */
    THFloatVector_vectorDispatchInit();
    THDoubleVector_vectorDispatchInit();
    THIntVector_vectorDispatchInit();
    THRandom_manualSeed(generator = THGenerator_new(), 1);
    THByteTensor_random(pixels = NEW(Byte, STRIDES(1, n / 3 * 3, 3), 3, n, n / 3), generator);
    THByteTensor_bernoulli(mask = NEW(Byte, NULL, n, n), generator, 0.5);
    THLongTensor_clampedRandom(line_index = NEW(Long, NULL, n), generator, 1, n + 1);
    THLongTensor_clampedRandom(full_index = NEW(Long, NULL, n, n), generator, 1, n + 1);
    for (int i = 0; i < 3; i++)
        THIntTensor_cappedRandom(integers[i] = NEW(Int, NULL, 256, 256), generator, 10);
    doubles = NEW(Double, NULL, n, n);
    doubles_out = NEW(Double, NULL, n, n);
    halves = NEW(Half, NULL, n, n);
    truths = NEW(Byte, NULL, n, n);
    positions = THLongTensor_new();
    flat_positions = THLongTensor_new();
    coordinates = THLongTensor_new();
}

/* X(name, group, traffic, call), where S is the size of an element and `o` has the operands. The
 * group `dense` is the bulk work that should run at the speed of memory. */
// clang-format off
#define CASES_OF_ALL_TYPES(X) \
    X(fill, dense, S, T(fill)(o.out, 3)) \
    X(copy, dense, 2 * S, T(copy)(o.out, o.a)) \
    X(copy_transposed, bulk, 2 * S, T(copy)(o.out, o.transposed)) \
    X(copy_to_double, dense, S + 8, TH_CONCAT_2(THDoubleTensor_copy, Real)(doubles_out, o.a)) \
    X(copy_to_half, bulk, S + 2, TH_CONCAT_2(THHalfTensor_copy, Real)(halves, o.a)) \
    X(copy_from_half, bulk, S + 2, T(copyHalf)(o.out, halves)) \
    X(copy_hwc_bytes_to_chw, bulk, S + 1, T(copyByte)(o.planes, pixels)) \
    X(cadd, dense, 3 * S, T(cadd)(o.out, o.a, 2, o.b)) \
    X(cadd_transposed, bulk, 3 * S, T(cadd)(o.out, o.a, 2, o.transposed)) \
    X(cadd_expanded_row, bulk, 2 * S, T(cadd)(o.out, o.a, 2, o.repeated_row)) \
    X(mul_narrowed, bulk, S, T(mul)(o.narrowed_out, o.narrowed, 2)) \
    X(addcmul, dense, 4 * S, T(addcmul)(o.out, o.a, 2, o.b, o.positive)) \
    X(clamp, dense, 2 * S, T(clamp)(o.out, o.a, -1, 1)) \
    X(gt_value, bulk, S + 1, T(gtValue)(truths, o.a, 0)) \
    X(masked_fill, bulk, 2 * S + 1, T(maskedFill)(o.out, mask, 1)) \
    X(masked_select, bulk, 1.5 * S + 1, T(maskedSelect)(o.selected, o.a, mask)) \
    X(nonzero, bulk, 9, THByteTensor_nonzero(coordinates, mask)) \
    X(sumall, dense, S, T(sumall)(o.a)) \
    X(maxall, dense, S, T(maxall)(o.a)) \
    X(sum_dim0, bulk, S, T(sum)(o.result, o.a, 0, 1)) \
    X(sum_dim1, bulk, S, T(sum)(o.result, o.a, 1, 1)) \
    X(max_dim0, bulk, S, T(max)(o.result, positions, o.a, 0, 1)) \
    X(max_dim1, bulk, S, T(max)(o.result, positions, o.a, 1, 1)) \
    X(cumsum_dim0, bulk, 2 * S, T(cumsum)(o.out, o.a, 0)) \
    X(cumsum_dim1, bulk, 2 * S, T(cumsum)(o.out, o.a, 1)) \
    X(sort_rows, bulk, 2 * S + 8, T(sort)(o.out, positions, o.a, 1, 0)) \
    X(sort_flat, bulk, 2 * S + 8, T(sort)(o.flat_out, flat_positions, o.flat, 0, 0)) \
    X(topk_10_rows, bulk, S, T(topk)(o.top, positions, o.a, THMin(10, o.a->size[1]), 1, 1, 1)) \
    X(median_rows, bulk, S, T(median)(o.result, positions, o.a, 1, 1)) \
    X(index_select_rows, bulk, 2 * S, T(indexSelect)(o.out, o.a, 0, line_index)) \
    X(index_select_cols, bulk, 2 * S, T(indexSelect)(o.out, o.a, 1, line_index)) \
    X(index_add_rows, bulk, 3 * S, T(indexAdd)(o.out, 0, line_index, o.a)) \
    X(gather_dim1, bulk, 2 * S + 8, T(gather)(o.out, o.a, 1, full_index)) \
    X(cat_dim1, bulk, 4 * S, T(cat)(o.joined, o.a, o.b, 1)) \
    X(bernoulli, bulk, S, T(bernoulli)(o.out, generator, 0.5))
#define CASES_OF_FLOATING_TYPES(X) \
    X(sqrt, bulk, 2 * S, T(sqrt)(o.out, o.positive)) \
    X(exp, bulk, 2 * S, T(exp)(o.out, o.a)) \
    X(log, bulk, 2 * S, T(log)(o.out, o.positive)) \
    X(tanh, bulk, 2 * S, T(tanh)(o.out, o.a)) \
    X(sigmoid, bulk, 2 * S, T(sigmoid)(o.out, o.a)) \
    X(pow_1.7, bulk, 2 * S, T(pow)(o.out, o.positive, (real)1.7)) \
    X(normall_2, dense, S, T(normall)(o.a, 2)) \
    X(var_dim1, bulk, S, T(var)(o.result, o.a, 1, 0, 1)) \
    X(uniform, bulk, S, T(uniform)(o.out, generator, 0, 1)) \
    X(normal, bulk, S, T(normal)(o.out, generator, 0, 1))
#define CASES_OF_FLOATS(X) \
    X(exp_double, bulk, 16, THDoubleTensor_exp(doubles_out, doubles)) \
    X(tiny_cadd, tiny, 0, T(cadd)(o.out, o.a, 2, o.b)) \
    X(tiny_copy, tiny, 0, T(copy)(o.out, o.a)) \
    X(tiny_copy_transposed, tiny, 0, T(copy)(o.out, o.transposed)) \
    X(tiny_fill, tiny, 0, T(fill)(o.out, 1.5F)) \
    X(tiny_sumall, tiny, 0, T(sumall)(o.a)) \
    X(tiny_vector_cadd, tiny, 0, THVector_(cadd)(o.out->storage->data, o.a->storage->data, o.b->storage->data, 2, 16)) \
    X(tiny_new_free, tiny, 0, T(free)(T(newWithSize2d)(4, 4))) \
    X(tiny_select_free, tiny, 0, T(free)(T(newSelect)(o.a, 0, 1))) \
    X(tiny_resize_as, tiny, 0, T(resizeAs)(o.out, o.a)) \
    X(tiny_get2d, tiny, 0, T(get2d)(o.a, 1, 2)) \
    X(addmm_512, product, 0, T(addmm)(o.square[0], 0, o.square[0], 1, o.square[1], o.square[2])) \
    X(baddbmm_512x16x16, product, 0, T(baddbmm)(o.batch[0], 0, o.batch[0], 1, o.batch[1], o.batch[2])) \
    X(addmm_int_256, product, 0, THIntTensor_addmm(integers[0], 0, integers[0], 1, integers[1], integers[2])) \
    X(conv2Dmv_16to32_5x5, product, 0, T(conv2Dmv)(o.result, 0, 1, o.image, o.kernel, 1, 1, "V", "X")) \
    X(conv2Dmul_256_5x5, product, 0, T(conv2Dmul)(o.result, 0, 1, o.plane, o.taps, 1, 1, "V", "C")) \
    X(conv2Dmul_full_256_5x5, product, 0, T(conv2Dmul)(o.result, 0, 1, o.plane, o.taps, 1, 1, "F", "C")) \
    X(conv2DRevger_16to32, product, 0, T(conv2DRevger)(o.result, 0, 1, o.image, o.features, 1, 1))
// clang-format on

/* A name need not be an identifier, so each call is a branch of one function. */
#define BRANCH(name, group, traffic, call) \
    if (which-- == 0) \
        while (times-- > 0) \
            (call);
#define ROW(name, group, traffic, call) {#name, #group, (double)(traffic), own(run)},

#define TH_GENERIC_FILE "cases.c"
#define THGenerateManyTypes
#include <THGenerateDoubleType.h>
#include <THGenerateFloatType.h>
#include <THGenerateIntType.h>

#else

#if defined(TH_REAL_IS_FLOAT)
#define CASES(X) CASES_OF_ALL_TYPES(X) CASES_OF_FLOATING_TYPES(X) CASES_OF_FLOATS(X)
#elif defined(TH_REAL_IS_DOUBLE)
#define CASES(X) CASES_OF_ALL_TYPES(X) CASES_OF_FLOATING_TYPES(X)
#else
#define CASES(X) CASES_OF_ALL_TYPES(X)
#endif
#define o own(operands)

static struct {
    THTensor *a, *b, *out, *positive, *transposed, *repeated_row, *narrowed, *narrowed_out, *flat,
        *flat_out, *planes, *result, *top, *joined, *selected, *square[3], *batch[3], *image,
        *kernel, *plane, *taps, *features;
} o;

static THTensor *own(drawn)(THTensor *tensor) {
#ifdef TH_REAL_IS_INT
    T(clampedRandom)(tensor, generator, -30000, 30000);
#else
    T(normal)(tensor, generator, 0, 1);
#endif
    return tensor;
}

static void own(run)(int which, long times) {
    CASES(BRANCH)
}

const bench_case *own(prepare)(long n) {
    enum { S = sizeof(real) };
    static const bench_case cases[] = {CASES(ROW){0}};
    prepare_other_types(n);
    o.a = DRAWN(NULL, n, n);
    o.b = DRAWN(NULL, n, n);
    o.out = T(newClone)(o.b);
    T(abs)(o.positive = T(new)(), o.b);
    o.transposed = T(newTranspose)(o.b, 0, 1);
    o.repeated_row = T(newWithStorage2d)(o.b->storage, 0, n, 0, n, 1);
    o.narrowed = T(newNarrow)(o.a, 1, 0, n / 2);
    o.narrowed_out = NEW(Real, NULL, n, n / 2);
    o.flat = T(newWithStorage1d)(o.a->storage, 0, n * n, 1);
    o.flat_out = T(newWithStorage1d)(o.out->storage, 0, n * n, 1);
    o.planes = NEW(Real, NULL, 3, n, n / 3);
    o.result = T(new)();
    o.top = T(new)();
    o.joined = T(new)();
    o.selected = T(new)();
    TH_CONCAT_2(THDoubleTensor_copy, Real)(doubles, o.a);
    TH_CONCAT_2(THHalfTensor_copy, Real)(halves, o.a);
    for (int i = 0; i < 3; i++) {
        o.square[i] = DRAWN(NULL, 512, 512);
        o.batch[i] = DRAWN(NULL, 512, 16, 16);
    }
    o.image = DRAWN(NULL, 16, 32, 32);
    o.kernel = DRAWN(NULL, 32, 16, 5, 5);
    o.features = DRAWN(NULL, 32, 28, 28);
    o.plane = DRAWN(NULL, 256, 256);
    o.taps = DRAWN(NULL, 5, 5);
    return cases;
}

#undef o
#undef CASES

#endif
