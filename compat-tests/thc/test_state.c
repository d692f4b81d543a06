/* THCState: devices, streams, handles, generators and errors. */
#include "fixture.h"

static int last_device(void) {
    return THCState_getNumDevices(state) - 1;
}

START_TEST(former_device_properties_have_values) {
    int clock;
    THCudaCheck(cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0));
    ck_assert_int_eq(THCState_getCurrentDeviceProperties(state)->clockRate, clock);
    ck_assert_int_gt(THCState_getCurrentDeviceProperties(state)->maxTexture1DLinear, 0);
    THCMagma_init(state);
    ck_assert(THC_nativeHalfInstructions(state) && THC_fastHalfInstructions(state));
}
END_TEST

START_TEST(work_goes_to_the_current_stream) {
    THCState_reserveStreams(state, 2, true);
    ck_assert_int_eq(THCState_getNumStreams(state), 2);
    THCState_setCurrentStreamIndex(state, 2);
    ck_assert_int_eq(THCState_getCurrentStreamIndex(state), 2);
    ck_assert_ptr_eq(THCState_getCurrentStreamOnDevice(state, last_device()),
                     THCState_getDeviceStream(state, last_device(), 2));
    THCudaTensor *x = FLOATS(1, 2);
    THC_sleep(state, 1000000);
    THCudaTensor_add(state, x, x, 1);
    THCudaCheck(cudaStreamSynchronize(THCState_getCurrentStream(state)));
    THCState_setCurrentStreamIndex(state, 1);
    ASSERT_FLOATS(x, 2, 3);
    ASSERT_RAISES(PLAIN_ERROR, THCState_setCurrentStreamIndex(state, 3));
    ASSERT_RAISES(PLAIN_ERROR, THCState_getDeviceStream(state, last_device() + 1, 0));

    ck_assert_ptr_eq(THCState_getCurrentDeviceScratchSpace(state),
                     THCState_getDeviceScratchSpace(state, 0, 1));
    ck_assert_ptr_ne(THCState_getCurrentDeviceScratchSpace(state),
                     THCState_getDeviceScratchSpace(state, 0, 0));
    THCudaCheck(cudaMemsetAsync(THCState_getCurrentDeviceScratchSpace(state), 0,
                                THCState_getCurrentDeviceScratchSpaceSize(state), NULL));
    ck_assert_uint_ge(THCState_getDeviceScratchSpaceSize(state, 0), 32768);
}
END_TEST

static void *use_own_stream(void *stream) {
    ck_assert_ptr_eq(THCState_getStream(state), THCStream_defaultStream(0));
    THCState_setStream(state, stream);
    ck_assert_int_eq(THCState_getCurrentStreamIndex(state), -1);
    ASSERT_FLOATS(FLOATS(4), 4);
    return NULL;
}

START_TEST(each_thread_holds_its_own_stream) {
    THCStream *stream = THCStream_new(cudaStreamNonBlocking),
              *urgent = THCStream_newWithPriority(0, -1);
    THCState_setStream(state, urgent);
    THCStream_free(urgent);
    THCStream_retain(stream);
    pthread_t thread;
    pthread_create(&thread, NULL, use_own_stream, stream);
    pthread_join(thread, NULL);
    ck_assert_int_eq(stream->refcount, 2);
    ck_assert_int_eq(THCState_getStream(state)->refcount, 1);

    THCThreadLocal local = THCThreadLocal_alloc();
    THCThreadLocal_set(local, stream);
    ck_assert_ptr_eq(THCThreadLocal_get(local), stream);
    THCThreadLocal_free(local);
}
END_TEST

START_TEST(handles_are_reserved_and_chosen) {
#define CHECK_HANDLES(Kind) \
    ck_assert_int_eq(THCState_getCurrent##Kind##HandleIndex(state), 1); \
    ASSERT_RAISES(PLAIN_ERROR, THCState_setCurrent##Kind##HandleIndex(state, 2)); \
    THCState_reserve##Kind##Handles(state, 3); \
    ck_assert_int_eq(THCState_getNum##Kind##Handles(state), 3); \
    THCState_setCurrent##Kind##HandleIndex(state, 2); \
    ck_assert_ptr_eq(THCState_getCurrent##Kind##Handle(state), \
                     THCState_getDevice##Kind##Handle(state, 0, 2)); \
    ck_assert_ptr_ne(THCState_getCurrent##Kind##Handle(state), \
                     THCState_getDevice##Kind##Handle(state, 0, 3))
    CHECK_HANDLES(Blas);
    CHECK_HANDLES(Sparse);
}
END_TEST

START_TEST(only_copies_cross_devices_unasked) {
    if (last_device() == 0)
        return;
    THCudaTensor *here = FLOATS(1, 2);
    THCudaCheck(cudaSetDevice(1));
    THCudaTensor *there = FLOATS(10, 20);
    THCudaTensor_mul(state, there, there, 2);
    THCudaCheck(cudaSetDevice(0));
    ck_assert(!THCudaTensor_checkGPU(state, 2, here, there));
    ASSERT_RAISES(PLAIN_ERROR, THCudaTensor_cadd(state, here, here, 1, there));
    ck_assert_ptr_nonnull(strstr(caught.message, "different GPUs"));
    ASSERT_RAISES(PLAIN_ERROR, THCudaTensor_zero(state, there));
    THCState_setKernelPeerToPeerAccessEnabled(state, true);
    ck_assert(THCState_getKernelPeerToPeerAccessEnabled(state));
    if (THCState_getPeerToPeerAccess(state, 0, 1)) {
        THCudaTensor_cadd(state, here, here, 1, there);
        ASSERT_FLOATS(here, 21, 42);
    }
    THCState_setPeerToPeerAccess(state, 0, 1, false);
    ASSERT_RAISES(PLAIN_ERROR, THCudaTensor_cadd(state, here, here, 1, there));
    THCudaTensor_resize1d(state, there, 1000);
    THCudaTensor_resize1d(state, there, 2);
    ck_assert_int_eq(THCudaTensor_getDevice(state, there), 1);
    THCudaTensor_copy(state, here, there);
    ASSERT_FLOATS(here, 20, 40);
}
END_TEST

START_TEST(errors_leave_the_process_able_to_go_on) {
    restart(_i);
    THCudaTensor *x = FLOATS(1, 2, 3);
    THCudaLongTensor *index = THCudaLongTensor_new(state);
    THCudaLongTensor_range(state, index, 2, 4, 1);
    ASSERT_RAISES(PLAIN_ERROR, THCudaTensor_resize1d(state, x, 1L << 45));
    ck_assert_ptr_nonnull(strstr(caught.message, "out of memory"));
    ASSERT_RAISES(2, THCudaTensor_indexFill(state, x, 0, index, 9));
    ck_assert_ptr_nonnull(strstr(caught.message, "out of range"));
    ASSERT_RAISES(2, THCudaTensor_sum(state, x, x, 1L << 32, 0));
    ASSERT_RAISES(PLAIN_ERROR, THCudaCheck(cudaSetDevice(1000)));
    ASSERT_RAISES(PLAIN_ERROR, THCublasCheck(CUBLAS_STATUS_INVALID_VALUE));
    ASSERT_RAISES(PLAIN_ERROR, THCusparseCheck(CUSPARSE_STATUS_INVALID_VALUE));
    ASSERT_RAISES(NO_ERROR, THCudaCheckWarn(cudaErrorInvalidValue));
    THCudaTensor_add(state, x, x, 1);
    ASSERT_FLOATS(x, 2, 3, 4);
}
END_TEST

static float draw(void) {
    THCudaTensor *x = FLOATS(0);
    THCudaTensor_uniform(state, x, 0, 1);
    return THCudaTensor_get1d(state, x, 0);
}

static unsigned first_curand_word(void) {
    unsigned word;
    THCudaCheck(
        cudaMemcpy(&word, THCRandom_generatorStates(state), sizeof word, cudaMemcpyDeviceToHost));
    return word;
}

START_TEST(a_generator_follows_its_seed_and_its_saved_state) {
    THCRandom_manualSeed(state, 5);
    float first = draw();
    unsigned word = first_curand_word();
    THByteTensor *saved = THByteTensor_new();
    THCRandom_getRNGState(state, saved);
    float second = draw();
    ck_assert(second != first);
    THCRandom_manualSeed(state, 5 + (1ULL << 32));
    ck_assert(draw() != first && first_curand_word() != word);
    THCRandom_setRNGState(state, saved);
    ck_assert(draw() == second && first_curand_word() == word && THCRandom_initialSeed(state) == 5);
    THByteTensor_fill(saved, 255);
    ASSERT_RAISES(1, THCRandom_setRNGState(state, saved));
    THByteTensor_resize1d(saved, 8);
    ASSERT_RAISES(1, THCRandom_setRNGState(state, saved));

    THCRandom_shutdown(state);
    THCRandom_init(state, last_device() + 1, 0);
    unsigned long long seed = THCRandom_seed(state), for_all = THCRandom_seedAll(state);
    ck_assert(seed != for_all &&
              THCState_getRngState(state)->gen[last_device()].initial_seed == for_all);
    THCRandom_manualSeed(state, 5);
    ck_assert(draw() == first);
}
END_TEST

void add_tests(TCase *tests) {
    use_thc(tests);
    tcase_add_test(tests, former_device_properties_have_values);
    tcase_add_test(tests, work_goes_to_the_current_stream);
    tcase_add_test(tests, each_thread_holds_its_own_stream);
    tcase_add_test(tests, handles_are_reserved_and_chosen);
    tcase_add_test(tests, only_copies_cross_devices_unasked);
    tcase_add_loop_test(tests, errors_leave_the_process_able_to_go_on, 0, 2);
    tcase_add_test(tests, a_generator_follows_its_seed_and_its_saved_state);
}
