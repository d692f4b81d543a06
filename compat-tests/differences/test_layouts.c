/* Where Wick differs on purpose: operands that share memory, and layouts that the original
 * mishandles. */
#include "tensors.h"

START_TEST(copy_own_transpose) {
    THDoubleTensor *x = TENSOR(Double, 3, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    THDoubleTensor_copy(x, KEEP(THDoubleTensor_newTranspose(x, 0, 1)));
    ASSERT_HOLDS(Double, x, 1, 4, 7, 2, 5, 8, 3, 6, 9);
}
END_TEST

START_TEST(copy_shifted_right) {
    THDoubleTensor *x = VECTOR(Double, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    THDoubleTensor_copy(KEEP(THDoubleTensor_newNarrow(x, 0, 1, 11)),
                        KEEP(THDoubleTensor_newNarrow(x, 0, 0, 11)));
    ASSERT_HOLDS(Double, x, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
}
END_TEST

START_TEST(add_own_transpose) {
    THDoubleTensor *x = TENSOR(Double, 2, 1, 10, 100, 1000);
    THDoubleTensor_cadd(x, x, 1, KEEP(THDoubleTensor_newTranspose(x, 0, 1)));
    ASSERT_HOLDS(Double, x, 2, 110, 110, 2000);
}
END_TEST

START_TEST(addmm_into_operand) {
    THDoubleTensor *a = TENSOR(Double, 2, 1, 2, 3, 4);
    THDoubleTensor_addmm(a, 1, FILLED(Double, 2, 2, 1), 1, a, TENSOR(Double, 2, 5, 6, 7, 8));
    ASSERT_HOLDS(Double, a, 20, 23, 44, 51);
}
END_TEST

START_TEST(addmv_into_operand) {
    THDoubleTensor *v = VECTOR(Double, 5, 6);
    THDoubleTensor_addmv(v, 0, v, 1, TENSOR(Double, 2, 1, 2, 3, 4), v);
    ASSERT_HOLDS(Double, v, 17, 39);
}
END_TEST

START_TEST(addcmul_into_factor) {
    THDoubleTensor *a = VECTOR(Double, 2, 3);
    THDoubleTensor_addcmul(a, VECTOR(Double, 100, 200), 1, a, VECTOR(Double, 5, 7));
    ASSERT_HOLDS(Double, a, 110, 221);
}
END_TEST

START_TEST(index_select_into_source) {
    THDoubleTensor *x = VECTOR(Double, 10, 20, 30);
    THDoubleTensor_indexSelect(x, x, 0, VECTOR(Long, 3, 2, 1));
    ASSERT_HOLDS(Double, x, 30, 20, 10);
}
END_TEST

START_TEST(cat_into_input) {
    THDoubleTensor *x = VECTOR(Double, 1, 2);
    THDoubleTensor_cat(x, x, VECTOR(Double, 3, 4), 0);
    ASSERT_HOLDS(Double, x, 1, 2, 3, 4);
}
END_TEST

START_TEST(sum_into_input) {
    THDoubleTensor *x = TENSOR(Double, 2, 1, 2, 3, 4, 5, 6);
    THDoubleTensor_sum(x, x, 1, 1);
    ASSERT_HOLDS(Double, x, 6, 15);
}
END_TEST

START_TEST(diag_into_input) {
    THDoubleTensor *x = VECTOR(Double, 7, 8);
    THDoubleTensor_diag(x, x, 0);
    ASSERT_HOLDS(Double, x, 7, 0, 0, 8);
}
END_TEST

START_TEST(fill_windows_of_column) {
    THDoubleTensor *parent = FILLED(Double, 3, 2, 0);
    THDoubleTensor_fill(
        KEEP(THDoubleTensor_newUnfold(KEEP(THDoubleTensor_newSelect(parent, 1, 0)), 0, 2, 1)), 9);
    ASSERT_HOLDS(Double, parent, 9, 0, 9, 0, 9, 0);
}
END_TEST

START_TEST(masked_select_into_column) {
    THDoubleTensor *parent = FILLED(Double, 3, 2, 0);
    THDoubleTensor_maskedSelect(KEEP(THDoubleTensor_newSelect(parent, 1, 0)),
                                VECTOR(Double, 1, 2, 3, 4), VECTOR(Byte, 1, 0, 1, 1));
    ASSERT_HOLDS(Double, parent, 1, 0, 3, 0, 4, 0);
}
END_TEST

START_TEST(sort_transposed_in_place) {
    THDoubleTensor *x =
        KEEP(THDoubleTensor_newTranspose(TENSOR(Double, 3, 3, 5, 1, 6, 2, 4), 0, 1));
    THLongTensor *indices = EMPTY(Long);
    THDoubleTensor_sort(x, indices, x, 1, 0);
    ASSERT_HOLDS(Double, x, 1, 2, 3, 4, 5, 6);
    ASSERT_HOLDS(Long, indices, 1, 2, 0, 2, 0, 1);
}
END_TEST

START_TEST(sum_into_column) {
    THDoubleTensor *parent = FILLED(Double, 2, 2, 0);
    THDoubleTensor_sum(KEEP(THDoubleTensor_newSelect(parent, 1, 0)), TENSOR(Double, 2, 1, 2, 3, 4),
                       1, 0);
    THDoubleTensor_sum(KEEP(THDoubleTensor_newNarrow(parent, 1, 1, 1)),
                       TENSOR(Double, 2, 1, 1, 2, 2), 1, 0);
    ASSERT_HOLDS(Double, parent, 3, 2, 7, 4);
}
END_TEST

START_TEST(conv2_into_narrowed) {
    THDoubleTensor *parent = FILLED(Double, 2, 3, 0);
    THDoubleTensor_conv2Dmul(KEEP(THDoubleTensor_newNarrow(parent, 1, 0, 2)), 0, 1,
                             TENSOR(Double, 3, 1, 2, 3, 4, 5, 6, 7, 8, 9), FILLED(Double, 2, 2, 1),
                             1, 1, "V", "X");
    ASSERT_HOLDS(Double, parent, 12, 16, 0, 24, 28, 0);
}
END_TEST

START_TEST(inverse_into_narrowed) {
    THDoubleTensor *parent = FILLED(Double, 2, 3, 0);
    THDoubleTensor_getri(KEEP(THDoubleTensor_newNarrow(parent, 1, 0, 2)),
                         TENSOR(Double, 2, 2, 1, 5, 3));
    ASSERT_NEAR(Double, parent, 1e-12, 3, -1, 0, -5, 2, 0);
}
END_TEST

START_TEST(ormqr_row_major_reflectors) {
    THDoubleTensor *a = TENSOR(Double, 3, 1, 3, 2, 0, 2, 3), *packed = EMPTY(Double),
                   *scales = EMPTY(Double), *r = EMPTY(Double);
    THDoubleTensor_geqrf(packed, scales, a);
    THDoubleTensor_ormqr(r, KEEP(THDoubleTensor_newContiguous(packed)), scales, a, "L", "T");
    THDoubleTensor_abs(r, r);
    ASSERT_NEAR(Double, r, 1e-12, 3, 3, 0, 3, 0, 0);
}
END_TEST

START_TEST(addmm_overlapping_rows) {
    THDoubleTensor *out = FILLED(Double, 3, 2, 0);
    THDoubleTensor_addmm(out, 0, out, 1,
                         KEEP(THDoubleTensor_newUnfold(VECTOR(Double, 1, 2, 3, 4, 5), 0, 3, 1)),
                         TENSOR(Double, 3, 1, 0, 1, 0, 1, 1));
    ASSERT_HOLDS(Double, out, 6, 3, 9, 4, 12, 5);
}
END_TEST

START_TEST(addr_expanded_vector) {
    THDoubleTensor *out = FILLED(Double, 2, 3, 0);
    THDoubleTensor_addr(out, 0, out, 1, KEEP(THDoubleTensor_newExpand(VECTOR(Double, 2), SIZES(2))),
                        VECTOR(Double, 1, 2, 3));
    ASSERT_HOLDS(Double, out, 2, 4, 6, 2, 4, 6);
}
END_TEST

START_TEST(cat_of_empties_into_used_result) {
    THDoubleTensor *out = VECTOR(Double, 7, 8);
    THDoubleTensor_cat(out, EMPTY(Double), EMPTY(Double), 0);
    ck_assert_int_eq(out->nDimension, 0);
}
END_TEST

START_TEST(match_keeps_input_shape) {
    THDoubleTensor *a = VECTOR(Double, 1, 2, 3, 4, 5, 6, 7, 8), *out = EMPTY(Double);
    THDoubleTensor_resize3d(a, 2, 2, 2);
    THDoubleTensor_match(out, a, a, 1);
    ck_assert_int_eq(a->nDimension, 3);
    ASSERT_HOLDS(Double, out, 0, 64, 64, 0);
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, copy_own_transpose);
    add_wick_only_test(tests, copy_shifted_right);
    add_wick_only_test(tests, add_own_transpose);
    add_wick_only_test(tests, addmm_into_operand);
    add_wick_only_test(tests, addmv_into_operand);
    add_wick_only_test(tests, addcmul_into_factor);
    add_wick_only_test(tests, index_select_into_source);
    add_wick_only_test(tests, cat_into_input);
    add_wick_only_test(tests, sum_into_input);
    add_wick_only_test(tests, diag_into_input);
    add_wick_only_test(tests, fill_windows_of_column);
    add_wick_only_test(tests, masked_select_into_column);
    add_wick_only_test(tests, sort_transposed_in_place);
    add_wick_only_test(tests, sum_into_column);
    add_wick_only_test(tests, conv2_into_narrowed);
    add_wick_only_test(tests, inverse_into_narrowed);
    add_wick_only_test(tests, ormqr_row_major_reflectors);
    add_wick_only_test(tests, addmm_overlapping_rows);
    add_wick_only_test(tests, addr_expanded_vector);
    add_wick_only_test(tests, cat_of_empties_into_used_result);
    add_wick_only_test(tests, match_keeps_input_shape);
}
