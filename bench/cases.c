#include "cases.h"

enum { MOST_TENSORS = 48 };

struct operands {
    const library *th;
    THGenerator *generator;
    THFloatTensor *a, *b, *out, *positive, *transposed, *repeated_row, *narrowed, *narrowed_out,
        *flat, *flat_out;
    THFloatTensor *planes, *result, *top, *joined, *selected;
    THFloatTensor *square[3], *batch[3], *image, *kernel, *features;
    THDoubleTensor *doubles, *doubles_out;
    THHalfTensor *halves;
    THByteTensor *mask, *truths, *pixels;
    THIntTensor *integers[3];
    THLongTensor *line_index, *full_index, *positions, *flat_positions, *coordinates;
    struct {
        void *tensor;
        void (*release)(void *);
    } owned[MOST_TENSORS];
    int count;
};

static void *own(operands *self, void *tensor, void *release) {
    self->owned[self->count].tensor = tensor;
    self->owned[self->count++].release = release;
    return tensor;
}

/* A new tensor of a type, with these strides (or NULL) and sizes. */
#define NEW(Type, strides, ...) \
    ({ \
        long size[] = {__VA_ARGS__}; \
        TH##Type##Tensor *made = own(self, th->TH##Type##Tensor_new(), th->TH##Type##Tensor_free); \
        th->TH##Type##Tensor_resizeNd(made, sizeof size / sizeof *size, size, strides); \
        made; \
    })
#define STRIDES(...) ((long[]){__VA_ARGS__})

static THFloatTensor *drawn(const operands *self, THFloatTensor *tensor) {
    self->th->THFloatTensor_normal(tensor, self->generator, 0, 1);
    return tensor;
}

operands *make_operands(const library *th, long n) {
    operands *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->th = th;
    th->THRandom_manualSeed(self->generator = th->THGenerator_new(), 1);
    self->a = drawn(self, NEW(Float, NULL, n, n));
    self->b = drawn(self, NEW(Float, NULL, n, n));
    self->out = drawn(self, NEW(Float, NULL, n, n));
    th->THFloatTensor_uniform(self->positive = NEW(Float, NULL, n, n), self->generator, 0.1, 4);
    self->transposed = drawn(self, NEW(Float, STRIDES(1, n), n, n));
    self->repeated_row = drawn(self, NEW(Float, STRIDES(0, 1), n, n));
    self->narrowed = drawn(self, NEW(Float, STRIDES(n, 1), n, n / 2));
    self->narrowed_out = NEW(Float, NULL, n, n / 2);
    self->flat = drawn(self, NEW(Float, NULL, n * n));
    self->flat_out = NEW(Float, NULL, n * n);
    self->planes = NEW(Float, NULL, 3, n, n / 3);
    th->THByteTensor_random(self->pixels = NEW(Byte, STRIDES(1, n / 3 * 3, 3), 3, n, n / 3),
                            self->generator);
    self->result = NEW(Float, NULL, 0);
    self->top = NEW(Float, NULL, 0);
    self->joined = NEW(Float, NULL, 0);
    self->selected = NEW(Float, NULL, 0);
    th->THDoubleTensor_copyFloat(self->doubles = NEW(Double, NULL, n, n), self->a);
    self->doubles_out = NEW(Double, NULL, n, n);
    th->THHalfTensor_copyFloat(self->halves = NEW(Half, NULL, n, n), self->a);
    th->THByteTensor_bernoulli(self->mask = NEW(Byte, NULL, n, n), self->generator, 0.5);
    self->truths = NEW(Byte, NULL, n, n);
    th->THLongTensor_clampedRandom(self->line_index = NEW(Long, NULL, n), self->generator, 1,
                                   n + 1);
    th->THLongTensor_clampedRandom(self->full_index = NEW(Long, NULL, n, n), self->generator, 1,
                                   n + 1);
    self->positions = NEW(Long, NULL, 0);
    self->flat_positions = NEW(Long, NULL, 0);
    self->coordinates = NEW(Long, NULL, 0);
    for (int i = 0; i < 3; i++) {
        self->square[i] = drawn(self, NEW(Float, NULL, 512, 512));
        self->batch[i] = drawn(self, NEW(Float, NULL, 512, 16, 16));
        th->THIntTensor_cappedRandom(self->integers[i] = NEW(Int, NULL, 256, 256), self->generator,
                                     10);
    }
    self->image = drawn(self, NEW(Float, NULL, 16, 32, 32));
    self->kernel = drawn(self, NEW(Float, NULL, 32, 16, 5, 5));
    self->features = NEW(Float, NULL, 0);
    return self;
}

void free_operands(operands *self) {
    for (int i = 0; i < self->count; i++)
        self->owned[i].release(self->owned[i].tensor);
    self->th->THGenerator_free(self->generator);
    free(self);
}

/* X(function, name, group, call), where the call uses `o` for the operands. */
#define F(name) o->th->THFloatTensor_##name
// clang-format off
#define CASES(X) \
    X(fill, "fill", BULK, F(fill)(o->out, 1.5F)) \
    X(copy, "copy", BULK, F(copy)(o->out, o->a)) \
    X(copy_transposed, "copy_transposed", BULK, F(copy)(o->out, o->transposed)) \
    X(to_double, "copy_to_double", BULK, o->th->THDoubleTensor_copyFloat(o->doubles_out, o->a)) \
    X(to_half, "copy_to_half", BULK, o->th->THHalfTensor_copyFloat(o->halves, o->a)) \
    X(from_half, "copy_from_half", BULK, F(copyHalf)(o->out, o->halves)) \
    X(to_planes, "copy_hwc_bytes_to_chw", BULK, F(copyByte)(o->planes, o->pixels)) \
    X(cadd, "cadd", BULK, F(cadd)(o->out, o->a, 2, o->b)) \
    X(cadd_transposed, "cadd_transposed", BULK, F(cadd)(o->out, o->a, 2, o->transposed)) \
    X(cadd_row, "cadd_expanded_row", BULK, F(cadd)(o->out, o->a, 2, o->repeated_row)) \
    X(mul_narrowed, "mul_narrowed", BULK, F(mul)(o->narrowed_out, o->narrowed, 2)) \
    X(addcmul, "addcmul", BULK, F(addcmul)(o->out, o->a, 2, o->b, o->positive)) \
    X(clamp, "clamp", BULK, F(clamp)(o->out, o->a, -1, 1)) \
    X(sqrt, "sqrt", BULK, F(sqrt)(o->out, o->positive)) \
    X(exp, "exp", BULK, F(exp)(o->out, o->a)) \
    X(log, "log", BULK, F(log)(o->out, o->positive)) \
    X(tanh, "tanh", BULK, F(tanh)(o->out, o->a)) \
    X(sigmoid, "sigmoid", BULK, F(sigmoid)(o->out, o->a)) \
    X(pow, "pow_1.7", BULK, F(pow)(o->out, o->positive, 1.7F)) \
    X(exp_double, "exp_double", BULK, o->th->THDoubleTensor_exp(o->doubles_out, o->doubles)) \
    X(gt_value, "gt_value", BULK, F(gtValue)(o->truths, o->a, 0)) \
    X(masked_fill, "masked_fill", BULK, F(maskedFill)(o->out, o->mask, 1)) \
    X(masked_select, "masked_select", BULK, F(maskedSelect)(o->selected, o->a, o->mask)) \
    X(nonzero, "nonzero", BULK, o->th->THByteTensor_nonzero(o->coordinates, o->mask)) \
    X(sumall, "sumall", BULK, F(sumall)(o->a)) \
    X(maxall, "maxall", BULK, F(maxall)(o->a)) \
    X(normall, "normall_2", BULK, F(normall)(o->a, 2)) \
    X(sum0, "sum_dim0", BULK, F(sum)(o->result, o->a, 0, 1)) \
    X(sum1, "sum_dim1", BULK, F(sum)(o->result, o->a, 1, 1)) \
    X(max0, "max_dim0", BULK, F(max)(o->result, o->positions, o->a, 0, 1)) \
    X(max1, "max_dim1", BULK, F(max)(o->result, o->positions, o->a, 1, 1)) \
    X(var1, "var_dim1", BULK, F(var)(o->result, o->a, 1, 0, 1)) \
    X(cumsum0, "cumsum_dim0", BULK, F(cumsum)(o->out, o->a, 0)) \
    X(cumsum1, "cumsum_dim1", BULK, F(cumsum)(o->out, o->a, 1)) \
    X(sort_rows, "sort_rows", BULK, F(sort)(o->out, o->positions, o->a, 1, 0)) \
    X(sort_flat, "sort_flat", BULK, F(sort)(o->flat_out, o->flat_positions, o->flat, 0, 0)) \
    X(topk, "topk_10_rows", BULK, F(topk)(o->top, o->positions, o->a, 10, 1, 1, 1)) \
    X(median, "median_rows", BULK, F(median)(o->result, o->positions, o->a, 1, 1)) \
    X(rows, "index_select_rows", BULK, F(indexSelect)(o->out, o->a, 0, o->line_index)) \
    X(columns, "index_select_cols", BULK, F(indexSelect)(o->out, o->a, 1, o->line_index)) \
    X(index_add, "index_add_rows", BULK, F(indexAdd)(o->out, 0, o->line_index, o->a)) \
    X(gather, "gather_dim1", BULK, F(gather)(o->out, o->a, 1, o->full_index)) \
    X(cat, "cat_dim1", BULK, F(cat)(o->joined, o->a, o->b, 1)) \
    X(uniform, "uniform", BULK, F(uniform)(o->out, o->generator, 0, 1)) \
    X(normal, "normal", BULK, F(normal)(o->out, o->generator, 0, 1)) \
    X(bernoulli, "bernoulli", BULK, F(bernoulli)(o->out, o->generator, 0.5)) \
    X(tiny_cadd, "tiny_cadd", TINY, F(cadd)(o->out, o->a, 2, o->b)) \
    X(tiny_copy, "tiny_copy", TINY, F(copy)(o->out, o->a)) \
    X(tiny_transposed, "tiny_copy_transposed", TINY, F(copy)(o->out, o->transposed)) \
    X(tiny_fill, "tiny_fill", TINY, F(fill)(o->out, 1.5F)) \
    X(tiny_sumall, "tiny_sumall", TINY, F(sumall)(o->a)) \
    X(tiny_new, "tiny_new_free", TINY, F(free)(F(newWithSize2d)(4, 4))) \
    X(tiny_select, "tiny_select_free", TINY, F(free)(F(newSelect)(o->a, 0, 1))) \
    X(tiny_resize, "tiny_resize_as", TINY, F(resizeAs)(o->out, o->a)) \
    X(tiny_get, "tiny_get2d", TINY, F(get2d)(o->a, 1, 2)) \
    X(addmm, "addmm_512", PRODUCT, F(addmm)(o->square[0], 0, o->square[0], 1, o->square[1], o->square[2])) \
    X(baddbmm, "baddbmm_512x16x16", PRODUCT, F(baddbmm)(o->batch[0], 0, o->batch[0], 1, o->batch[1], o->batch[2])) \
    X(addmm_int, "addmm_int_256", PRODUCT, o->th->THIntTensor_addmm(o->integers[0], 0, o->integers[0], 1, o->integers[1], o->integers[2])) \
    X(conv, "conv2Dmv_16to32_5x5", PRODUCT, F(conv2Dmv)(o->features, 0, 1, o->image, o->kernel, 1, 1, "V", "X"))
// clang-format on

#define DEFINE(function, name, group, call) \
    static void run_##function(const operands *o, long times) { \
        while (times-- > 0) \
            (call); \
    }
CASES(DEFINE)

#define LIST(function, name, group, call) {name, group, run_##function},
const bench_case cases[] = {CASES(LIST)};
const int case_count = sizeof cases / sizeof *cases;
