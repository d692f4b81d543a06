/* A client with both switches, in a process with one that has neither. */
#define TH_INDEX_BASE 0
#define TH_NO_KEEPDIM
#include "tensors.h"

START_TEST(indices_count_from_zero) {
    THIntTensor *x = TENSOR(Int, 2, 1, 2, 3, 4), *out = EMPTY(Int);
    THLongTensor *first = VECTOR(Long, 0), *each = TENSOR(Long, 2, 0, 1);
    THIntTensor_indexSelect(out, x, 1, first);
    ASSERT_HOLDS(Int, out, 1, 3);
    THIntTensor_indexAdd(x, 1, first, out);
    THIntTensor_scatterAdd(x, 1, each, out);
    ASSERT_HOLDS(Int, x, 3, 2, 6, 7);
    THIntTensor_gather(out, x, 1, each);
    ASSERT_HOLDS(Int, out, 3, 7);
    THIntTensor_indexFill(x, 0, first, 0);
    THIntTensor_scatterFill(x, 1, each, 5);
    ASSERT_HOLDS(Int, x, 5, 0, 6, 5);
    THIntTensor_indexCopy(x, 1, VECTOR(Long, 1), out);
    THIntTensor_scatter(x, 1, each, out);
    ASSERT_HOLDS(Int, x, 3, 3, 6, 7);
    ASSERT_FAILS(THIntTensor_indexFill(x, 0, VECTOR(Long, 2), 0));
    THIntTensor_cat(out, out, x, -1);
    ASSERT_HOLDS(Int, out, 3, 3, 3, 7, 6, 7);

    void (*from_one)(THIntTensor *, THIntTensor *, int, THLongTensor *) =
        library_symbol("THIntTensor_indexSelect");
    from_one(out, x, 0, VECTOR(Long, 2));
    ASSERT_HOLDS(Int, out, 6, 7);
}
END_TEST

START_TEST(reductions_keep_their_dimension) {
    THFloatTensor *x = TENSOR(Float, 2, 1, 2, 6, 4), *out = EMPTY(Float);
    THLongTensor *positions = EMPTY(Long);
#define Real Float
    THTensor_(sum)(out, x, 1);
    ck_assert(THFloatTensor_isSize(out, SIZES(2, 1)));
    THFloatTensor_max(out, positions, x, 1);
    ASSERT_HOLDS(Long, positions, 1, 0);
    THFloatTensor_var(out, x, 0, 1);
    ASSERT_HOLDS(Float, out, 6.25, 1);
    ck_assert(THFloatTensor_isSize(out, SIZES(1, 2)));
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, indices_count_from_zero);
    tcase_add_test(tests, reductions_keep_their_dimension);
}
