/* Where Wick differs on purpose: bad sizes and arguments are errors that leave tensors valid. */
#include "tensors.h"

START_TEST(resize_count_overflow) {
    ASSERT_FAILS(THDoubleTensor_resize2d(EMPTY(Double), 1L << 32, 1L << 32));
    ASSERT_FAILS(THDoubleTensor_newExpand(VECTOR(Double, 1), SIZES(1L << 32, 1L << 32)));
}
END_TEST

START_TEST(storage_byte_overflow) {
    ASSERT_FAILS(THDoubleStorage_newWithSize((1L << 61) + 1));
}
END_TEST

START_TEST(stride_extent_overflow) {
    ASSERT_FAILS(
        THDoubleTensor_newWithStorage1d(VECTOR(Double, 1, 2, 3, 4)->storage, 0, 5, 1L << 62));
}
END_TEST

START_TEST(resize_out_of_memory_stays_valid) {
    THDoubleTensor *x = VECTOR(Double, 1, 2, 3, 4);
    ASSERT_FAILS(THDoubleTensor_resize1d(x, 1L << 56));
    ASSERT_HOLDS(Double, x, 1, 2, 3, 4);
}
END_TEST

START_TEST(resize_fixed_storage_stays_valid) {
    THDoubleTensor *x = VECTOR(Double, 1, 2, 3, 4);
    THDoubleStorage_clearFlag(x->storage, TH_STORAGE_RESIZABLE);
    ASSERT_FAILS(THDoubleTensor_resize1d(x, 1000));
    ASSERT_HOLDS(Double, x, 1, 2, 3, 4);
}
END_TEST

START_TEST(set_storage_of_the_same_shape_grows_it) {
    THDoubleStorage *small = KEEP_STORAGE(THDoubleStorage_newWithSize(2));
    THDoubleTensor_setStorage2d(FILLED(Double, 3, 4, 0), small, 1, 3, -1, 4, -1);
    ck_assert_int_eq(small->size, 13);
}
END_TEST

START_TEST(view_negative_sizes) {
    ASSERT_FAILS(THDoubleTensor_newView(FILLED(Double, 6, 0, 0), SIZES(-2, -3)));
    ASSERT_FAILS(THDoubleTensor_newUnfold(FILLED(Double, 6, 0, 0), 0, 0, 1));
}
END_TEST

START_TEST(range_to_infinity) {
    ASSERT_FAILS(THDoubleTensor_range(EMPTY(Double), 0, INFINITY, 1));
    ASSERT_FAILS(THIntTensor_arange(EMPTY(Int), 1, 5, 0));
}
END_TEST

START_TEST(copy_transposed_count_mismatch) {
    ASSERT_FAILS(
        THDoubleTensor_copy(FILLED(Double, 100, 100, 0),
                            KEEP(THDoubleTensor_newTranspose(FILLED(Double, 70, 70, 0), 0, 1))));
}
END_TEST

START_TEST(storage_copy_short_source) {
    ASSERT_FAILS(
        THDoubleStorage_copyFloat(FILLED(Double, 64, 0, 0)->storage, VECTOR(Float, 1)->storage));
}
END_TEST

START_TEST(gather_short_result) {
    THDoubleTensor *parent = FILLED(Double, 3, 0, 0);
    ASSERT_FAILS(THDoubleTensor_gather(KEEP(THDoubleTensor_newNarrow(parent, 0, 0, 1)),
                                       VECTOR(Double, 7, 8, 9), 0, VECTOR(Long, 1, 2, 3)));
    ASSERT_HOLDS(Double, parent, 0, 0, 0);
}
END_TEST

START_TEST(index_select_negative_dim) {
    ASSERT_FAILS(
        THDoubleTensor_indexSelect(EMPTY(Double), FILLED(Double, 2, 2, 0), -1, VECTOR(Long, 1)));
}
END_TEST

START_TEST(a_late_bad_index_writes_nothing) {
    THDoubleTensor *x = VECTOR(Double, 1, 2, 3);
    ASSERT_FAILS(THDoubleTensor_indexFill(x, 0, VECTOR(Long, 1, 2, 4), 9));
    ASSERT_FAILS(THDoubleTensor_scatterAdd(x, 0, VECTOR(Long, 1, 2, LONG_MIN), x));
    ASSERT_FAILS(THDoubleTensor_maskedFill(x, VECTOR(Byte, 1, 1, 2), 9));
    ASSERT_FAILS(THDoubleTensor_maskedCopy(x, VECTOR(Byte, 1, 1, 1), VECTOR(Double, 7, 8)));
    ASSERT_HOLDS(Double, x, 1, 2, 3);
}
END_TEST

START_TEST(histc_infinite_value) {
    ASSERT_FAILS(THDoubleTensor_histc(EMPTY(Double), VECTOR(Double, 1, 2, INFINITY), 4, 0, 0));
}
END_TEST

START_TEST(histc_zero_bins) {
    ASSERT_FAILS(THDoubleTensor_histc(EMPTY(Double), VECTOR(Double, 1, 2), 0, 0, 0));
}
END_TEST

START_TEST(qr_of_empty) {
    ASSERT_FAILS(THDoubleTensor_qr(EMPTY(Double), EMPTY(Double), EMPTY(Double)));
}
END_TEST

START_TEST(a_singular_matrix_survives_inversion_in_place) {
    THDoubleTensor *a = TENSOR(Double, 2, 1, 2, 4, 8);
    ASSERT_FAILS(THDoubleTensor_getri(a, a));
    ASSERT_HOLDS(Double, a, 1, 2, 4, 8);
}
END_TEST

START_TEST(blas_refuses_a_short_leading_dimension) {
    double a[6] = {0}, c[4] = {0};
    ASSERT_FAILS(THDoubleBlas_gemm('n', 'n', 2, 2, 3, 1, a, 1, a, 3, 0, c, 2));
}
END_TEST

START_TEST(a_million_dimensions_are_refused) {
    THLongStorage *ones = KEEP_STORAGE(THLongStorage_newWithSize(1000000));
    THLongStorage_fill(ones, 1);
    THFloatTensor *x = VECTOR(Float, 7);
    ASSERT_FAILS(THFloatTensor_resize(x, ones, NULL));
    ASSERT_FAILS(THFloatTensor_resizeNd(x, 1000000, ones->data, NULL));
    ASSERT_FAILS(THFloatTensor_setStorageNd(x, NULL, 0, 1000000, ones->data, NULL));
    ASSERT_FAILS(THFloatTensor_newExpand(x, ones));
    THFloatTensor_resizeNd(x, 10000, ones->data, NULL);
    THFloatTensor_cumsum(x, x, 9999);
    ck_assert_float_eq(THFloatTensor_sumall(x), 7);
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, resize_count_overflow);
    add_wick_only_test(tests, storage_byte_overflow);
    add_wick_only_test(tests, stride_extent_overflow);
    add_wick_only_test(tests, resize_out_of_memory_stays_valid);
    add_wick_only_test(tests, resize_fixed_storage_stays_valid);
    add_wick_only_test(tests, set_storage_of_the_same_shape_grows_it);
    add_wick_only_test(tests, view_negative_sizes);
    add_wick_only_test(tests, range_to_infinity);
    add_wick_only_test(tests, copy_transposed_count_mismatch);
    add_wick_only_test(tests, storage_copy_short_source);
    add_wick_only_test(tests, gather_short_result);
    add_wick_only_test(tests, index_select_negative_dim);
    add_wick_only_test(tests, a_late_bad_index_writes_nothing);
    add_wick_only_test(tests, histc_infinite_value);
    add_wick_only_test(tests, histc_zero_bins);
    add_wick_only_test(tests, qr_of_empty);
    add_wick_only_test(tests, a_singular_matrix_survives_inversion_in_place);
    add_wick_only_test(tests, blas_refuses_a_short_leading_dimension);
    add_wick_only_test(tests, a_million_dimensions_are_refused);
}
