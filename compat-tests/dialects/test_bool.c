/* The Bool type. */
#ifndef TH_GENERIC_FILE
#include "tensors.h"

#define TH_GENERIC_FILE "dialects/test_bool.c"
#define THGenerateManyTypes
#include <THGenerateAllTypes.h>
#include <THGenerateBoolType.h>
#include <THGenerateHalfType.h>

START_TEST(copies_go_to_and_from_every_type) {
    void (*const trips[])(void) = {tripByte,  tripChar,   tripShort, tripInt, tripLong,
                                   tripFloat, tripDouble, tripHalf,  tripBool};
    for (size_t i = 0; i < sizeof trips / sizeof *trips; i++)
        trips[i]();
    THBoolTensor *out = VECTOR(Bool, 0, 0, 1);
    THBoolTensor_copyDouble(out, VECTOR(Double, 1e-300, NAN, -0.0));
    ASSERT_HOLDS(Bool, out, 1, 1, 0);
    THBoolTensor_copyLong(out, VECTOR(Long, 0, 256, 1L << 40));
    ASSERT_HOLDS(Bool, out, 0, 1, 1);
}
END_TEST

START_TEST(views_share_their_elements) {
    THBoolTensor *x = EMPTY(Bool);
    THBoolTensor_zeros(x, SIZES(2, 3));
    THBoolTensor_fill(KEEP(THBoolTensor_newSelect(x, 1, 2)), true);
    THBoolTensor_set2d(KEEP(THBoolTensor_newTranspose(x, 0, 1)), 0, 1, true);
    ASSERT_HOLDS(Bool, x, 0, 0, 1, 1, 0, 1);
    ck_assert_int_eq(THBoolTensor_sumall(x), 3);
    ck_assert(THBoolTensor_logicalany(x) && !THBoolTensor_logicalall(x));
    ck_assert_int_eq(THBoolStorage_elementSize(), 1);
}
END_TEST

START_TEST(bools_compare_and_combine) {
    THBoolTensor *a = VECTOR(Bool, 0, 0, 1, 1), *b = VECTOR(Bool, 0, 1, 0, 1), *out = EMPTY(Bool);
    THByteTensor *bytes = EMPTY(Byte);
    THBoolTensor_ltTensor(bytes, a, b);
    ASSERT_HOLDS(Byte, bytes, 0, 1, 0, 0);
    THBoolTensor_eqValueT(out, a, false);
    ASSERT_HOLDS(Bool, out, 1, 1, 0, 0);
    THBoolTensor_cbitxor(out, a, b);
    ASSERT_HOLDS(Bool, out, 0, 1, 1, 0);
    ck_assert(THBoolTensor_equal(a, a) && !THBoolTensor_equal(a, b));
    THBoolTensor_take(out, b, VECTOR(Long, 1, 2));
    THBoolTensor_cat(out, out, a, 0);
    ASSERT_HOLDS(Bool, out, 1, 0, 0, 0, 1, 1);
    ASSERT_FAILS(THBoolTensor_put(a, VECTOR(Long, 0, 1, 2, 3), b, 1));
}
END_TEST

START_TEST(bools_are_masks) {
    THBoolTensor *mask = VECTOR(Bool, 1, 0, 1);
    THFloatTensor *x = VECTOR(Float, 1, 2, 3), *picked = EMPTY(Float);
    THFloatTensor_maskedSelectBool(picked, x, mask);
    ASSERT_HOLDS(Float, picked, 1, 3);
    THFloatTensor_maskedFillBool(x, mask, 9);
    ASSERT_HOLDS(Float, x, 9, 2, 9);
    THFloatTensor_maskedCopyBool(x, VECTOR(Bool, 0, 1, 1), picked);
    ASSERT_HOLDS(Float, x, 9, 1, 3);
    THBoolTensor_maskedFill(mask, VECTOR(Byte, 1, 0, 0), false);
    THLongTensor *positions = EMPTY(Long);
    THBoolTensor_nonzero(positions, mask);
    ASSERT_HOLDS(Long, positions, 2);
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, copies_go_to_and_from_every_type);
    add_wick_only_test(tests, views_share_their_elements);
    add_wick_only_test(tests, bools_compare_and_combine);
    add_wick_only_test(tests, bools_are_masks);
}

#else

static void TH_CONCAT_2(trip, Real)(void) {
    THTensor *x = KEEP(THTensor_(newWithSize1d)(3));
    THBoolTensor *bools = VECTOR(Bool, 0, 1, 0);
    THIntTensor *numbers = VECTOR(Int, 2, 0, -6);
    THTensor_(copyInt)(x, numbers);
    TH_CONCAT_2(THBoolTensor_copy, Real)(bools, x);
    THTensor_(copyBool)(x, bools);
    TH_CONCAT_2(THIntTensor_copy, Real)(numbers, x);
    ASSERT_HOLDS(Int, numbers, 1, 0, 1);
    THStorage_(copyInt)(x->storage, VECTOR(Int, 0, 4, 0)->storage);
    TH_CONCAT_2(THBoolStorage_copy, Real)(bools->storage, x->storage);
    THStorage_(copyBool)(x->storage, bools->storage);
    TH_CONCAT_2(THIntTensor_copy, Real)(numbers, x);
    ASSERT_HOLDS(Int, numbers, 0, 1, 0);
}

#endif
