/* More than 2^31 elements. The test takes a little over 2 GB. */
#include "tensors.h"

static const long half = (1L << 30) + 8, count = 2 * half, late = count - 3;

static void check_reductions(THByteTensor *x) {
    THByteTensor *value = EMPTY(Byte);
    THLongTensor *position = EMPTY(Long);
    ck_assert_int_eq(THByteTensor_sumall(x), count + 8);
    THByteTensor_max(value, position, x, 0, 1);
    ASSERT_HOLDS(Byte, value, 9);
    ASSERT_HOLDS(Long, position, late);
    THByteTensor_kthvalue(value, position, x, count, 0, 1);
    ASSERT_HOLDS(Long, position, late);
}

static void check_indexing(THByteTensor *x) {
    THByteTensor *picked = EMPTY(Byte);
    THLongTensor *index = VECTOR(Long, late + TH_INDEX_BASE, TH_INDEX_BASE);
    THByteTensor_indexSelect(picked, x, 0, index);
    ASSERT_HOLDS(Byte, picked, 9, 1);
    THByteTensor_gtValue(x, x, 1);
    THByteTensor_nonzero(index, x);
    ASSERT_HOLDS(Long, index, late);
    THByteTensor_maskedFill(x, x, 5);
    THByteTensor_cumsum(x, x, 0);
    ASSERT_HOLDS(Byte, KEEP(THByteTensor_newNarrow(x, 0, late - 1, 4)), 0, 5, 5, 5);
}

START_TEST(positions_beyond_32_bits_work) {
    THByteTensor *x = KEEP(THByteTensor_newWithSize1d(count));
    THByteTensor_fill(x, 1);
    THByteTensor_set1d(x, late, 9);
    check_reductions(x);
    check_indexing(x);

    THByteTensor *rows = KEEP(THByteTensor_newView(x, SIZES(2, half)));
    THByteTensor *first = KEEP(THByteTensor_newSelect(rows, 0, 0));
    THByteTensor_copy(first, KEEP(THByteTensor_newSelect(rows, 0, 1)));
    THByteTensor_add(KEEP(THByteTensor_newTranspose(rows, 0, 1)),
                     KEEP(THByteTensor_newTranspose(rows, 0, 1)), 1);
    ck_assert_int_eq(THByteTensor_sumall(rows), count + 30);
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, positions_beyond_32_bits_work);
}
