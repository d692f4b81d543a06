/* A client from PyTorch's time: indices from 0, and the Bool type. */
#define TH_INDEX_BASE 0
#define TH_NO_KEEPDIM
#include "fixture.h"

static THCudaTensor *as_floats(THCudaLongTensor *x) {
    THCudaTensor *out = THCudaTensor_newWithSize1d(state, THCudaLongTensor_nElement(state, x));
    THCudaTensor_copyCudaLong(state, out, x);
    return out;
}

START_TEST(indices_count_from_zero) {
    THCudaTensor *x = FLOATS(5, 0, 7), *out = THCudaTensor_new(state);
    THCudaLongTensor *indices = THCudaLongTensor_new(state);
    THCudaTensor_max(state, out, indices, x, 0);
    ASSERT_FLOATS(as_floats(indices), 2);
    THCudaTensor_nonzero(state, indices, x);
    ASSERT_FLOATS(as_floats(indices), 0, 2);
    THCudaTensor_multinomial(state, indices, FLOATS(1, 0), 1, 1);
    ASSERT_FLOATS(as_floats(indices), 0);
    THCudaTensor_sort(state, out, indices, x, 0, 1);
    ASSERT_FLOATS(as_floats(indices), 2, 0, 1);
    THCudaTensor_indexSelect(state, out, FLOATS(1, 2, 3), 0, indices);
    ASSERT_FLOATS(out, 3, 1, 2);
    THCudaTensor_scatter(state, out, 0, indices, x);
    ASSERT_FLOATS(out, 0, 7, 5);
    THCudaLongTensor_sub(state, indices, indices, 1);
    THCudaTensor_take(state, out, x, indices);
    ASSERT_FLOATS(out, 0, 7, 5);
}
END_TEST

START_TEST(bools_are_copied_compared_and_used_as_masks) {
    THCudaTensor *x = FLOATS(0.25F, 0, -256), *out = THCudaTensor_new(state);
    THCudaBoolTensor *mask = THCudaBoolTensor_newWithSize1d(state, 3);
    THCudaBoolTensor_copyCudaFloat(state, mask, x);
    ck_assert_int_eq(THCudaBoolTensor_sumall(state, mask), 2);
    THCudaTensor_maskedSelectBool(state, out, x, mask);
    ASSERT_FLOATS(out, 0.25F, -256);
    THCudaBoolTensor_eqValueT(state, mask, mask, false);
    THCudaBoolTensor_fill(state, THCudaBoolTensor_newNarrow(state, mask, 0, 2, 1), true);
    THCudaTensor_maskedFillBool(state, x, mask, 3);
    ASSERT_FLOATS(x, 0.25F, 3, 3);
    THBoolTensor *host = THBoolTensor_newWithSize1d(3);
    THBoolTensor_copyCuda(state, host, mask);
    THCudaTensor_copyBool(state, x, host);
    ASSERT_FLOATS(x, 0, 1, 1);
    ck_assert(THCudaBoolTensor_get1d(state, mask, 1) && THCudaBoolTensor_checkGPU(state, 1, mask));
}
END_TEST

void add_tests(TCase *tests) {
    use_thc(tests);
    tcase_add_test(tests, indices_count_from_zero);
    tcase_add_test(tests, bools_are_copied_compared_and_used_as_masks);
}
