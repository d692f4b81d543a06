/* The functions and macros that PyTorch's fork added. */
#include "tensors.h"

START_TEST(take_and_put_go_by_row_major_positions) {
    THIntTensor *x = TENSOR(Int, 2, 1, 2, 3, 4, 5, 6),
                *turned = KEEP(THIntTensor_newTranspose(x, 0, 1)), *out = EMPTY(Int);
    THIntTensor_take(out, turned, TENSOR(Long, 2, 0, 1, -1, 2));
    ASSERT_HOLDS(Int, out, 1, 4, 6, 2);
    ck_assert_int_eq(out->nDimension, 2);
    THIntTensor_put(turned, VECTOR(Long, 1, -2, 1), VECTOR(Int, 10, 20, 30), 1);
    ASSERT_HOLDS(Int, x, 1, 2, 23, 44, 5, 6);
    THIntTensor_put(x, TENSOR(Long, 2, 5, 4, 3, 2, 1, 0), x, 0);
    ASSERT_HOLDS(Int, x, 6, 5, 44, 23, 2, 1);
    THIntTensor_take(x, x, VECTOR(Long, 3, 0));
    ASSERT_HOLDS(Int, x, 23, 6);

    ASSERT_FAILS(THIntTensor_take(out, x, VECTOR(Long, 2)));
    ASSERT_FAILS(THIntTensor_take(out, EMPTY(Int), VECTOR(Long, 0)));
    ASSERT_FAILS(THIntTensor_put(x, VECTOR(Long, 0, -3), VECTOR(Int, 0, 0), 0));
    ASSERT_FAILS(THIntTensor_put(x, VECTOR(Long, 0, 1), VECTOR(Int, 0), 0));
    ASSERT_HOLDS(Int, x, 23, 6);
    ASSERT_HOLDS(Int, out, 1, 4, 6, 2);
    THIntTensor_take(out, x, EMPTY(Long));
    ck_assert_int_eq(out->nDimension, 0);
}
END_TEST

START_TEST(values_are_scaled_in_the_tensors_type) {
    THLongTensor *x = VECTOR(Long, 1, 2);
    THLongTensor_add_scaled(x, x, (1L << 60) + 1, 2);
    THLongTensor_sub_scaled(x, x, 1L << 59, 4);
    ASSERT_HOLDS(Long, x, 3, 4);
}
END_TEST

/* The core's tests hold these to known values. Here each name must reach the right one. */
START_TEST(tensors_and_arrays_have_the_math_functions) {
    const double x = 0.25;
    const struct {
        const char *name;
        double value;
    } functions[] = {
#define AS_IN_C(name) {#name, name(x)}
        AS_IN_C(sqrt),
        AS_IN_C(exp),
        AS_IN_C(expm1),
        AS_IN_C(log),
        AS_IN_C(log1p),
        AS_IN_C(log2),
        AS_IN_C(log10),
        AS_IN_C(erf),
        AS_IN_C(erfc),
        AS_IN_C(lgamma),
        AS_IN_C(sin),
        AS_IN_C(cos),
        AS_IN_C(tan),
        AS_IN_C(asin),
        AS_IN_C(acos),
        AS_IN_C(atan),
        AS_IN_C(sinh),
        AS_IN_C(cosh),
        AS_IN_C(tanh),
        AS_IN_C(ceil),
        AS_IN_C(floor),
        AS_IN_C(round),
        AS_IN_C(trunc),
        {"neg", -x},
        {"abs", x},
        {"frac", x},
        {"cinv", 4},
        {"rsqrt", 2},
        {"sigmoid", 1 / (1 + exp(-x))},
        {"erfinv", 0.2253120550121781},
        {"digamma", -4.227453533376265},
        {"trigamma", 17.19732915450711}};
    THDoubleTensor *in = VECTOR(Double, x), *out = EMPTY(Double);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void (*on_tensor)(THDoubleTensor *, THDoubleTensor *) =
            library_symbol("THDoubleTensor_%s", functions[i].name);
        void (*on_array)(float *, const float *, ptrdiff_t) =
            library_symbol("THFloatVector_%s", functions[i].name);
        float array[] = {9, 9, 9};
        on_tensor(out, in);
        on_array(array, (float[]){0.25F, 0.25F}, 2);
        ASSERT_NEAR(Double, out, 1e-14, functions[i].value);
        assert_near((long)i, array[1], functions[i].value, 1e-6);
        ck_assert(array[2] == 9);
    }
    THDoubleTensor_polygamma(out, 1, in);
    ASSERT_NEAR(Double, out, 1e-14, 17.19732915450711);
    ASSERT_FAILS(THDoubleTensor_polygamma(out, -1, in));
    THDoubleVector_pow(out->storage->data, &x, -1.5, 1);
    ASSERT_NEAR(Double, out, 1e-14, 8);
}
END_TEST

START_TEST(later_draws_come_from_the_one_stream) {
    THGenerator *generator = seeded(3), *twin = seeded(3);
    const uint64_t high = THRandom_random(twin);
    ck_assert_uint_eq(THRandom_random64(generator), high << 32 | THRandom_random(twin));
    THDoubleTensor *out = EMPTY(Double);
    THDoubleTensor_standard_gamma(out, generator, VECTOR(Double, 0.5, 7));
    const double first = THRandom_standard_gamma(twin, 0.5);
    ASSERT_HOLDS(Double, out, first, THRandom_standard_gamma(twin, 7));
    THDoubleTensor_bernoulli_Tensor(out, generator, VECTOR(Double, 1, 0));
    ASSERT_HOLDS(Double, out, 1, 0);
    ASSERT_FAILS(THRandom_standard_gamma(generator, 0));
}
END_TEST

START_TEST(untyped_calls_take_any_storage) {
    THShortStorage *a = THShortStorage_newWithSize(3), *b = THShortStorage_newWithSize1(7);
    THStorage_retain(a);
    THStorage_swap(a, b);
    ck_assert(THStorage_size(a) == 1 && a->data[0] == 7 && THStorage_size(b) == 3);
    THStorage_clearFlag(a, TH_STORAGE_RESIZABLE);
    ASSERT_FAILS(THShortStorage_resize(a, 2));
    THStorage_setFlag(a, TH_STORAGE_RESIZABLE);
    THShortStorage_resize(a, 2);
    THStorage_free(a);
    ck_assert_int_eq(a->refcount, 1);
    THStorage_free(a);
    THStorage_free(b);
}
END_TEST

#define NO_SMALLER(A, B, C, DIM) \
    for (TH_TENSOR_DIM_APPLY_i = 0; TH_TENSOR_DIM_APPLY_i < (A)->nDimension; \
         TH_TENSOR_DIM_APPLY_i++) \
        if ((B)->size[TH_TENSOR_DIM_APPLY_i] < (A)->size[TH_TENSOR_DIM_APPLY_i]) \
            THError("too small");

START_TEST(dim_apply3_takes_a_size_check) {
    THIntTensor *a = TENSOR(Int, 2, 0, 0), *b = TENSOR(Int, 3, 1, 2, 3), *c = TENSOR(Int, 2, 4, 5);
    TH_TENSOR_DIM_APPLY3(int, a, int, b, int, c, 1, NO_SMALLER, *a_data = *b_data + *c_data;)
    TH_TENSOR_DIM_APPLY3(int, a, int, b, int, c, 0, TH_TENSOR_DIM_APPLY3_SIZE_EQ_EXCEPT_DIM,
                         *a_data += b_size * c_size;)
    TH_TENSOR_DIM_APPLY3(int, a, int, b, int, c, 0, TH_TENSOR_APPLY(int, c, a_data[1] += *c_data;))
    ASSERT_HOLDS(Int, a, 11, 16);
    ASSERT_RAISES(PLAIN_ERROR,
                  TH_TENSOR_DIM_APPLY3(int, b, int, a, int, c, 1, NO_SMALLER, ck_abort();));
    ASSERT_RAISES(PLAIN_ERROR,
                  TH_TENSOR_DIM_APPLY3(int, a, int, b, int, c, 1,
                                       TH_TENSOR_DIM_APPLY3_SIZE_EQ_EXCEPT_DIM, ck_abort();));
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, take_and_put_go_by_row_major_positions);
    add_wick_only_test(tests, values_are_scaled_in_the_tensors_type);
    add_wick_only_test(tests, tensors_and_arrays_have_the_math_functions);
    add_wick_only_test(tests, later_draws_come_from_the_one_stream);
    add_wick_only_test(tests, untyped_calls_take_any_storage);
    tcase_add_test(tests, dim_apply3_takes_a_size_check);
}
