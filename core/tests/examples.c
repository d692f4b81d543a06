#include "examples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int rank;
    int64_t size[MAX_RANK];
} shape;

static shape random_shape(bool large) {
    shape made = {.rank = (int)random_in(1, large ? 3 : 4)};
    int64_t count = 1;
    for (int d = 0; d < made.rank; d++)
        count *= made.size[d] = random_in(0, 5) ? random_in(2, made.rank > 2 ? 9 : 70) : 1;
    if (large)
        made.size[random_in(0, made.rank - 1)] *= 45000 / count + 1;
    return made;
}

static shape resized(shape from, int dim, int64_t size) {
    if (dim == WICK_WHOLE)
        return (shape){0};
    from.size[dim] = size;
    return from;
}

static shape reduced(shape from, int dim) {
    if (dim == WICK_WHOLE || random_in(0, 1))
        return resized(from, dim, 1);
    memmove(from.size + dim, from.size + dim + 1, (size_t)(--from.rank - dim) * sizeof *from.size);
    return from;
}

static void shapes_from_pattern(const example *self, shape *shapes, bool large) {
    int64_t size[128], most = self->info->kind == WICK_KIND_LINALG ? 9 : large ? 90 : 20;
    for (int letter = 'a'; letter <= 'z'; letter++)
        size[letter] = random_in(1, letter == 'b' ? 5 : most);
    size['2'] = size['*'] = 2;
    size['r'] = size['u'] = size['v'] = size['m'] < size['n'] ? size['m'] : size['n'];
    size['x'] = size['n'];
    size['p'] = size['m'];
    if (self->call.op == WICK_OP_QR_EXPAND || self->call.op == WICK_OP_QR_APPLY)
        size['k'] = size['r'];
    if (self->call.op == WICK_OP_MULTINOMIAL)
        size['k'] = random_in(1, size['n']);
    for (const char *letter = self->info->shapes; *letter; letter++) {
        if (*letter == ' ')
            shapes++;
        else
            shapes->size[shapes->rank++] = size[(int)*letter];
    }
}

static void convolution_shapes(example *self, shape *shapes, bool large) {
    wick_convolution *how = &self->convolution;
    *how = (wick_convolution){
        .full = random_in(0, 1), .flip = random_in(0, 1), .groups = random_in(1, 2)};
    int rank = (int)random_in(3, 5);
    int64_t batch = random_in(1, 2), inputs = random_in(1, 5),
            outputs = random_in(1, 5) * how->groups;
    shapes[0] = (shape){rank, {batch, outputs}};
    shapes[1] = (shape){rank, {batch, inputs * how->groups}};
    shapes[2] = (shape){rank, {outputs, inputs}};
    for (int d = 2; d < rank; d++) {
        how->stride[d - 2] = random_in(1, 2);
        how->dilation[d - 2] = random_in(1, 2);
        shapes[2].size[d] = random_in(1, 3);
        shapes[1].size[d] = random_in(5, large && d == rank - 1 ? 60 : 7);
        OK(wick_convolution_size(&shapes[0].size[d], how, d - 2, shapes[1].size[d],
                                 shapes[2].size[d]));
    }
    self->call.with.convolution = how;
}

/* Returns the size that index operands must stay below. */
static int64_t choose_shapes(example *self, shape *shapes, bool large) {
    const wick_op_info *info = self->info;
    wick_call *call = &self->call;
    if (info->shapes) {
        shapes_from_pattern(self, shapes, large);
        return shapes[1].size[shapes[1].rank - 1];
    }
    shape base = random_shape(large);
    call->dim = (int)random_in(0, base.rank - 1);
    int64_t length = base.size[call->dim];
    for (int i = 0; i < info->operand_count; i++)
        shapes[i] = base;
    if (info->kind == WICK_KIND_REDUCE || call->op == WICK_OP_KTHVALUE ||
        call->op == WICK_OP_MODE) {
        call->with.k = random_in(0, length - 1);
        call->dim = random_in(0, 3) ? call->dim : WICK_WHOLE;
        shapes[0] = shapes[info->outputs - 1] = reduced(base, call->dim);
    } else if (call->op == WICK_OP_TOPK) {
        shapes[0] = shapes[1] = resized(base, call->dim, random_in(1, length));
    } else if (info->kind == WICK_KIND_INDEX) {
        shapes[call->op == WICK_OP_GATHER ? 2 : 0] =
            resized(base, call->dim, length = random_in(1, length + 2));
    } else if (info->kind == WICK_KIND_HISTOGRAM) {
        shapes[0] = base.rank == 2 ? resized(base, 1, 7) : (shape){1, {7}};
    } else if (info->kind == WICK_KIND_CONVOLUTION) {
        convolution_shapes(self, shapes, large);
    }
    return length;
}

static double random_value(const example *self, char role, wick_dtype dtype, int64_t limit) {
    if (role == 'L' || role == 'I')
        return (double)(random_in(0, limit - 1) + (role == 'I'));
    if (dtype == WICK_BOOL || role == 'M' || self->call.op == WICK_OP_NONZERO)
        return (double)random_in(0, 1);
    if (!wick_dtype_in(dtype, WICK_FLOATING))
        return (double)random_in(1, 9);
    bool fractions = self->info->kind >= WICK_KIND_LINALG || self->call.op == WICK_OP_PROD ||
                     self->call.op == WICK_OP_CUMPROD;
    return fractions ? (double)random_in(1, 64) / 64 : (double)random_in(-16, 16) / 4;
}

/* Symmetric where square, with a heavy and varied diagonal: every factorization then succeeds. */
static void make_well_conditioned(const wick_view *view) {
    int64_t columns = view->shape[view->rank - 1], rows = view->shape[view->rank - 2];
    for (int64_t i = 0; i < wick_count(view); i++) {
        int64_t row = i / columns % rows, column = i % columns;
        if (row == column)
            set_at(view, i, (double)(10 + 3 * row));
        else if (row > column && rows == columns)
            set_at(view, i, value_at(view, i + (column - row) * (columns - 1)));
    }
}

static const wick_view *random_operand(const example *self, int i, shape size, int64_t limit) {
    char role = (char)(self->info->operands[i] & ~0x20);
    wick_dtype any = random_in(0, 1)                        ? self->dtype
                     : self->info->kind == WICK_KIND_REDUCE ? WICK_F64
                                                            : WICK_U8;
    wick_dtype dtype = role == 'T'   ? self->dtype
                       : role == 'L' ? WICK_I64
                       : role == 'I' ? WICK_I32
                       : role == 'M' ? WICK_BOOL
                                     : any;
    const wick_view *view = &new_array(dtype, size.rank, size.size, false)->view;
    for (int64_t at = 0, count = wick_count(view); at < count; at++)
        set_at(view, at, random_value(self, role, dtype, limit));
    if (self->info->kind == WICK_KIND_LINALG && role == 'T' && size.rank >= 2)
        make_well_conditioned(view);
    return view;
}

void make_example(example *self, wick_op op, wick_dtype dtype, bool large) {
    *self = (example){.call = {.op = op, .scalar = self->scalar},
                      .info = wick_op_describe(op),
                      .dtype = dtype,
                      .dispatch = wick_dispatch};
    const wick_op_info *info = self->info;
    shape shapes[WICK_MAX_OPERANDS] = {0};
    int64_t limit = choose_shapes(self, shapes, large);
    self->call.flags =
        (unsigned)random_in(0, 255) & ~(unsigned)(WICK_FROM_RIGHT | WICK_VALUES_ONLY);
    bool chance = op == WICK_OP_GEOMETRIC || op == WICK_OP_BERNOULLI;
    self->scalar[0] = chance ? wick_real(0.75) : wick_int(random_in(op == WICK_OP_EXPONENTIAL, 3));
    self->scalar[1] = wick_int(4);
    if (op == WICK_OP_RANDOM_INTEGERS && dtype == WICK_BOOL)
        self->scalar[0] = wick_int(0), self->scalar[1] = wick_int(2);
    if (info->kind == WICK_KIND_TRIANGLE)
        self->call.with.k = random_in(-3, 3);
    if (info->kind >= WICK_KIND_RANDOM)
        self->call.with.generator = &self->generator;

    for (int i = info->operand_count - 1; i >= 0; i--) {
        const wick_view *mask = self->call.operand[1];
        if (i == 0 && mask && (op == WICK_OP_MASKED_SELECT || op == WICK_OP_NONZERO)) {
            shapes[0] = (shape){op == WICK_OP_NONZERO ? 2 : 1, {0, mask->rank}};
            for (int64_t at = 0; at < wick_count(mask); at++)
                shapes[0].size[0] += value_at(mask, at) != 0;
        }
        self->call.operand[i] = random_operand(self, i, shapes[i], limit);
    }
}

void for_each_example(wick_op op, int rounds, int large, void (*check)(example *, int round)) {
    const char *more = getenv("WICK_TEST_SEED");
    seed_tests(op + (more ? 1000 * strtoull(more, NULL, 10) : 0));
    for (wick_dtype dtype = 0; dtype < WICK_DTYPE_COUNT; dtype++) {
        for (int round = 0; round < rounds && wick_dtype_in(dtype, wick_op_describe(op)->dtypes);
             round++) {
            example given;
            make_example(&given, op, dtype,
                         round < large &&
                             (dtype == WICK_F32 || dtype == WICK_F64 || dtype == WICK_U8));
            check(&given, round);
            free_arrays();
        }
    }
}

void use_every_bit(const example *given) {
    const wick_view *x = given->call.operand[given->info->operand_count - 1];
    for (int64_t i = 0, count = wick_count(x); i < count && wick_dtype_in(x->dtype, WICK_FLOATING);
         i++)
        set_at(x, i, value_at(x, i) * 0.987654321);
}

void add_special_values(const example *given) {
    static const double special[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0};
    for (int i = given->info->outputs; i < given->info->operand_count; i++) {
        const wick_view *x = given->call.operand[i];
        for (int n = 0;
             n < 3 && wick_dtype_in(x->dtype, WICK_FLOATING) && given->call.op != WICK_OP_NONZERO;
             n++)
            set_at(x, random_in(0, wick_count(x) - 1), special[random_in(0, 4)]);
    }
}

bool is_elementary(const example *given) {
    wick_op op = given->call.op;
    return (op >= WICK_OP_EXP && op <= WICK_OP_TANH) ||
           (op >= WICK_OP_EXPM1 && op <= WICK_OP_POLYGAMMA) || op == WICK_OP_POW ||
           op == WICK_OP_ATAN2;
}

bool goes_to_blas(const example *given) {
    return given->info->kind >= WICK_KIND_PRODUCT && given->info->kind <= WICK_KIND_LINALG;
}

double rounding_of(const example *given) {
    return given->dtype == WICK_F64   ? 1e-12
           : given->dtype == WICK_F32 ? 1e-5
           : given->dtype == WICK_F16 ? 2e-3
                                      : 0;
}

operands copy_operands(const example *given, bool scrambled) {
    operands copy = {0};
    for (int i = 0; i < given->info->operand_count; i++) {
        copy.operand[i] = copy_array(given->call.operand[i], scrambled && random_in(0, 3));
        copy.view[i] = &copy.operand[i]->view;
    }
    return copy;
}

wick_status run_example(example *self, const wick_context *context,
                        const wick_view *const *operands) {
    wick_call call = self->call;
    memcpy(call.operand, operands, sizeof call.operand);
    wick_generator_seed(&self->generator, 1);
    return self->dispatch(context, &call);
}

void require_equal(const example *given, int i, const wick_view *actual, const wick_view *expected,
                   double tolerance) {
    int64_t at = first_difference(actual, expected, tolerance);
    REQUIRE(at < 0, "%s on %s, operand %d of %s, dim %d: element %ld is %.17g instead of %.17g",
            given->info->name, wick_dtype_name(given->dtype), i,
            wick_describe_shape(actual->rank, actual->shape).text, given->call.dim, at,
            value_at(actual, at), value_at(expected, at));
}

void require_same_outcome(const example *given, const operands *actual, const operands *expected,
                          double tolerance) {
    for (int i = 0; i < given->info->operand_count; i++) {
        bool output = i < given->info->outputs;
        require_equal(given, i, actual->view[i],
                      output ? expected->view[i] : given->call.operand[i], output ? tolerance : 0);
        REQUIRE(sentinels_intact(actual->operand[i]), "%s wrote outside operand %d",
                given->info->name, i);
    }
}

bool require_harmless_failure(const example *given, const operands *actual, wick_status status,
                              const ration *memory, int n) {
    REQUIRE(memory->held == 0, "%s leaks when allocation %d fails", given->info->name, n);
    if (memory->until_failure >= 0)
        return false;
    REQUIRE(status == WICK_OUT_OF_MEMORY, "%s hides the failure of allocation %d",
            given->info->name, n);
    for (int i = 0; i < given->info->operand_count; i++)
        require_equal(given, i, actual->view[i], given->call.operand[i], 0);
    return true;
}
