// The headers for clients' kernels. nvcc's device code runs only on a GPU, so elsewhere it is just
// compiled and linked, and the tests of host code alone are run.
#include <THC.h>
#include <THCApply.cuh>
#include <THCAtomics.cuh>
#include <THCDeviceTensorUtils.cuh>
#include <THCTensorSort.cuh>
#include <curand_kernel.h>

#include <check.h>

extern "C" {
extern THCState *state;
void use_thc(TCase *tests);
THCudaTensor *floats(long count, const float *values);
void assert_floats(THCudaTensor *tensor, long count, const float *values, int line);
}

static THCudaTensor *tensor_of(const std::vector<float> &values) {
    return floats(values.size(), values.data());
}

#define ASSERT_FLOATS(tensor, ...) \
    assert_floats(tensor, std::vector<float>{__VA_ARGS__}.size(), \
                  std::vector<float>{__VA_ARGS__}.data(), __LINE__)

START_TEST(numerics_serve_every_type) {
    using Half = THCNumerics<half>;
    const half three = ScalarConvert<int, half>::to(3);
    ck_assert(
        (ScalarConvert<half, double>::to(Half::div(Half::neg(three), THC_float2half(2))) == -1.5));
    ck_assert(THC_half2float(Half::min()) == -65504 &&
              three == ScalarInv<half>::to(Half::cinv(three)));
    ck_assert(THCNumerics<float>::min() == -FLT_MAX && THCNumerics<double>::frac(-2.25) == -0.25);
    ck_assert(THCNumerics<long>::abs(-(1L << 60) - 1) == (1L << 60) + 1 &&
              THCNumerics<unsigned char>::max() == 255);
    ck_assert(THCRoundUp(9, 4) == 12);
    dim3 grid;
    ck_assert(THC_getGridFromTiles(70000, grid) && grid.x * grid.y * grid.z >= 70000);
}
END_TEST

START_TEST(collapsing_keeps_each_elements_place) {
    const int size[] = {2, 1, 3, 4, 5}, stride[] = {200, 7, 20, 5, 1};
    const TensorInfo<float, int> whole(nullptr, 5, size, stride);
    TensorInfo<float, int> joined = whole;
    const int kept = _i - 1, place = joined.collapseDims(kept), ranks[] = {2, 2, 3, 3, 4, 3};
    ck_assert_int_eq(joined.dims, ranks[_i]);
    ck_assert(kept < 0 ||
              (joined.sizes[place] == size[kept] && joined.strides[place] == stride[kept]));
    for (int i = 0; i < 120; i++)
        ck_assert((IndexToOffset<float, int, -1>::get(i, joined) ==
                   IndexToOffset<float, int, 5>::get(i, whole)));
}
END_TEST

START_TEST(a_device_tensor_indexes_and_casts) {
    float data[24] = {};
    const int size[] = {2, 3, 4};
    const THCDeviceTensor<float, 3> t(data, size);
    t[1][2][3] = 5;
    t[0][0][1] = t[1][2][3];
    ck_assert(data[23] == 5 && data[1] == 5 && t.isContiguous() &&
              !t.transpose(0, 2).isContiguous());
    ck_assert(&t.downcastOuter<2>()[5][3] == data + 23 &&
              &t.downcastInner<2>()[1][11] == data + 23);
    ck_assert(&t.upcastOuter<4>()[0][1][2][3] == data + 23 &&
              &t.upcastInner<4>()[1][2][3][0] == data + 23);
    ck_assert(t[1].view().numElements() == 12 && &t.transpose(0, 2)[3][2][1] == data + 23);

    THCudaTensor *x = THCudaTensor_newWithSize3d(state, 2, 3, 4);
    ck_assert((toDeviceTensor<float, 3>(state, x).isSameSizeAndStride(t) &&
               toDeviceTensorCast<float, 2>(state, x).getSize(0) == 6));
    ck_assert(!TensorUtils<THCudaTensor>::overlappingIndices(state, x));
    THCudaTensor_unfold(state, x, nullptr, 2, 2, 1);
    ck_assert(TensorUtils<THCudaTensor>::overlappingIndices(state, x));
}
END_TEST

START_TEST(slices_are_numbered) {
    THCudaLongTensor *indices = THCudaLongTensor_newWithSize2d(state, 2, 2);
    THCudaTensor *x = tensor_of({0, 0, 0, 0});
    const std::lock_guard<std::mutex> lock(*THCCachingAllocator_getCudaFreeMutex());
    THCudaLongTensor_fillSliceWithIndex(state, indices, 0);
    THCudaTensor_copyCudaLong(state, x, indices);
    ASSERT_FLOATS(x, 1, 1, 2, 2);
}
END_TEST

struct AddProduct {
    __device__ void operator()(float *sum, float *a, float *b) const {
        *sum += *a * *b;
    }
};

START_TEST(a_functor_is_applied_to_strided_tensors) {
    THCudaTensor *sum = tensor_of({1, 1, 1, 1}), *a = tensor_of({1, 2, 3, 4}),
                 *b = THCudaTensor_newWithStorage2d(state, a->storage, 0, 2, 1, 2, 2);
    ck_assert(THC_pointwiseApply3(state, sum, a, b, AddProduct()) &&
              !THC_pointwiseApply3(state, sum, a, tensor_of({1}), AddProduct()));
    ASSERT_FLOATS(sum, 2, 7, 7, 17);
    thrust::device_ptr<float> first(THCudaTensor_data(state, sum));
    THCThrustAllocator allocator(state);
    thrust::sort(thrust::cuda::par(allocator), first, first + 4, ThrustGTOp<float>());
    ASSERT_FLOATS(sum, 17, 7, 7, 2);
}
END_TEST

struct Plus {
    __device__ float operator()(float a, float b) const {
        return a + b;
    }
};

__global__ void cooperate(THCDeviceTensor<float, 1> out, curandStateMtgp32 *generators) {
    __shared__ float shared[100];
    __shared__ short counts[2];
    counts[1] = 0;
    const float sum = reduceBlock(shared, 100, 1.0F * threadIdx.x, Plus(), 0.0F),
                draw = curand_uniform(generators);
    const float neighbour = __shfl(1.0F * threadIdx.x, 3), any = __any(threadIdx.x == 5);
    atomicAdd(&counts[1], short{2});
    __syncthreads();
    const float results[] = {sum, neighbour, any, 1.0F * counts[1],
                             draw > 0 && draw <= 1 ? 1.0F : 0};
    for (int i = 0; i < 5 && threadIdx.x == 0; i++)
        out[i] = results[i];
}

START_TEST(a_block_cooperates) {
    THCudaTensor *out = tensor_of({0, 0, 0, 0, 0});
    cooperate<<<1, 128>>>(toDeviceTensor<float, 1>(state, out), THCRandom_generatorStates(state));
    ASSERT_FLOATS(out, 4950, 3, 1, 256, 1);
}
END_TEST

START_TEST(a_sparse_matrix_multiplies) {
    THCudaTensor *values = tensor_of({2, 3}), *b = tensor_of({1, 10}), *c = tensor_of({1, 1});
    THCudaIntStorage *starts = THCudaIntStorage_newWithSize3(state, 0, 1, 2),
                     *columns = THCudaIntStorage_newWithSize2(state, 1, 0);
    cusparseMatDescr_t description;
    THCusparseCheck(cusparseCreateMatDescr(&description));
    const float one = 1;
    THCusparseCheck(cusparseScsrmm(THCState_getCurrentSparseHandle(state),
                                   CUSPARSE_OPERATION_NON_TRANSPOSE, 2, 1, 2, 2, &one, description,
                                   values->storage->data, starts->data, columns->data,
                                   b->storage->data, 2, &one, c->storage->data, 2));
    ASSERT_FLOATS(c, 21, 4);
}
END_TEST

extern "C" void add_tests(TCase *tests) {
    use_thc(tests);
    tcase_add_test(tests, numerics_serve_every_type);
    tcase_add_loop_test(tests, collapsing_keeps_each_elements_place, 0, 6);
    tcase_add_test(tests, a_device_tensor_indexes_and_casts);
    tcase_add_test(tests, slices_are_numbered);
    if (getenv("WICK_SIMULATOR")) {
        puts("Skipped, as they need a GPU: the tests that launch nvcc's kernels");
        fflush(stdout);
        return;
    }
    tcase_add_test(tests, a_functor_is_applied_to_strided_tensors);
    tcase_add_test(tests, a_block_cooperates);
    tcase_add_test(tests, a_sparse_matrix_multiplies);
}
