/* The GC handler, threads, atomics, generator state, halves and constants. */
#include "tensors.h"

#include <pthread.h>

enum { MEGABYTE = 1000 * 1000 };

typedef struct {
    THByteTensor *garbage[100];
    int count, collections, count_at_first;
} host;

static void collect(void *data) {
    host *self = data;
    if (self->collections++ == 0)
        self->count_at_first = self->count;
    while (self->count > 0)
        THByteTensor_free(self->garbage[--self->count]);
}

START_TEST(the_gc_handler_fires_near_300_megabytes) {
    host self = {0};
    THSetGCHandler(collect, &self);
    for (int i = 0; i < 100; i++) {
        THByteTensor *made = THByteTensor_newWithSize1d(10L * MEGABYTE);
        self.garbage[self.count++] = made;
        ck_assert_int_le(self.count, 31);
    }
    THSetGCHandler(NULL, NULL);
    ck_assert_int_ge(self.count_at_first, 28);
    ck_assert_int_eq(self.collections, 3);
    collect(&self);
}
END_TEST

START_TEST(live_data_does_not_keep_the_gc_handler_busy) {
    host self = {0};
    THSetGCHandler(collect, &self);
    for (int i = 0; i < 100; i++)
        THHeapUpdate(10L * MEGABYTE);
    int after_growth = self.collections;
    ck_assert(after_growth >= 1 && after_growth <= 6);
    THHeapUpdate(-1000L * MEGABYTE);
    ASSERT_RAISES(PLAIN_ERROR, THFree(THAlloc(1L << 60)));
    THSetGCHandler(NULL, NULL);
    ck_assert_int_gt(self.collections, after_growth);
}
END_TEST

START_TEST(the_thread_count_can_be_set) {
    int before = THGetNumThreads();
    ck_assert_int_ge(THGetNumCores(), 1);
    THSetNumThreads(3);
    THInferNumThreads();
    ck_assert_int_eq(THGetNumThreads(), 3);
    THSetNumThreads(0);
    ck_assert_int_eq(THGetNumThreads(), 1);
    THSetNumThreads(before);
}
END_TEST

#define CHECK_ATOMICS(Suffix, type) \
    do { \
        type value = 0; \
        THAtomicSet##Suffix(&value, 5); \
        ck_assert_int_eq(THAtomicAdd##Suffix(&value, 2), 5); \
        ck_assert_int_eq(THAtomicCompareAndSwap##Suffix(&value, 5, 1), 0); \
        ck_assert_int_eq(THAtomicCompareAndSwap##Suffix(&value, 7, 9), 1); \
        ck_assert_int_eq(THAtomicGet##Suffix(&value), 9); \
    } while (0)

START_TEST(atomics_return_what_was_there) {
    CHECK_ATOMICS(, int);
    CHECK_ATOMICS(Long, long);
    CHECK_ATOMICS(Ptrdiff, ptrdiff_t);
    int count = 1;
    THAtomicIncrementRef(&count);
    ck_assert_int_eq(THAtomicDecrementRef(&count), 0);
    ck_assert_int_eq(THAtomicDecrementRef(&count), 1);
}
END_TEST

static void *churn(void *shared) {
    for (int i = 0; i < 50000; i++) {
        THFloatTensor_retain(shared);
        THFloatTensor_free(THFloatTensor_newWithTensor(shared));
        THFloatTensor_free(shared);
    }
    return NULL;
}

START_TEST(reference_counts_are_atomic) {
    THFloatTensor *shared = FILLED(Float, 2, 2, 0);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, churn, shared), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    ck_assert(shared->refcount == 1 && shared->storage->refcount == 1);
}
END_TEST

START_TEST(seed_1_gives_the_known_stream) {
    THGenerator *generator = seeded(1);
    ck_assert_uint_eq(THRandom_random(generator), 1791095845);
    ck_assert_uint_eq(THRandom_random(generator), 4282876139);
    ck_assert_double_eq(THRandom_uniform(seeded(1), 0, 1), 0.41702199843712151);
    generator = seeded(1);
    ck_assert_double_eq_tol(THRandom_normal(generator, 0, 1), -2.9718290309304063, 1e-15);
    ck_assert_double_eq_tol(THRandom_normal(generator, 0, 1), 1.7069510634116105, 1e-15);
}
END_TEST

/* Filling a tensor must leave the very bytes that single draws do, at any place in the stream. */
START_TEST(bulk_and_single_draws_leave_one_state) {
    THGenerator *bulk = seeded(7), *single = seeded(7);
    THDoubleTensor *t = EMPTY(Double);
    static const long lengths[] = {1, 622, 1, 624, 2, 3, 1248, 9999, 4, 5000};
    for (size_t step = 0; step < sizeof lengths / sizeof *lengths; step++) {
        THDoubleTensor_resize1d(t, lengths[step]);
        if (_i)
            THDoubleTensor_normal(t, bulk, 1, 2);
        else
            THDoubleTensor_uniform(t, bulk, 1, 2);
        long equal = 0;
        for (long i = 0; i < lengths[step]; i++)
            equal += t->storage->data[i] ==
                     (_i ? THRandom_normal(single, 1, 2) : THRandom_uniform(single, 1, 2));
        ck_assert_int_eq(equal, lengths[step]);
        ck_assert_mem_eq(bulk, single, offsetof(THGenerator, normal_is_valid) + sizeof(int));
    }
}
END_TEST

START_TEST(saved_state_resumes_the_stream) {
    THGenerator *first = seeded(5), *restored = seeded(6), *copied = seeded(7);
    THRandom_normal(first, 0, 1);
    ck_assert(first->left == 623 && first->next == 2 && first->state[0] == 4081643083 &&
              first->normal_is_valid == 1);
    THByteTensor *bytes = EMPTY(Byte);
    THByteTensor_getRNGState(first, bytes);
    ck_assert_int_eq(THByteTensor_nElement(bytes), 5048);
    THByteTensor_setRNGState(restored, bytes);
    ck_assert_ptr_eq(THGenerator_copy(copied, first), copied);
    for (int i = 0; i < 700; i++) {
        double expected = THRandom_normal(first, 0, 1);
        ck_assert(THRandom_normal(restored, 0, 1) == expected &&
                  THRandom_normal(copied, 0, 1) == expected);
    }
}
END_TEST

START_TEST(fresh_seeds_differ_and_can_be_replayed) {
    THGenerator *generator = seeded(0);
    unsigned long first = THRandom_seed(generator), second = THRandom_seed(generator);
    ck_assert(first != second && THRandom_initialSeed(generator) == second);
    ck_assert_uint_eq(THRandom_random(generator), THRandom_random(seeded(second)));
}
END_TEST

START_TEST(every_half_survives_a_round_trip) {
    THHalfTensor *halves = KEEP(THHalfTensor_newWithSize1d(1 << 16)),
                 *back = KEEP(THHalfTensor_newWithSize1d(1 << 16));
    THFloatTensor *floats = KEEP(THFloatTensor_newWithSize1d(1 << 16));
    for (int bits = 0; bits < 1 << 16; bits++)
        halves->storage->data[bits].x = (unsigned short)bits;
    THFloatTensor_copyHalf(floats, halves);
    THHalfTensor_copyFloat(back, floats);
    int wrong = 0;
    for (int bits = 0; bits < 1 << 16; bits++) {
        int exponent = bits >> 10 & 31, fraction = bits & 1023;
        float magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                                         : ldexpf((float)(fraction + (exponent ? 1024 : 0)),
                                                  THMax(exponent, 1) - 25);
        float single;
        unsigned short again;
        TH_halfbits2float(&halves->storage->data[bits].x, &single);
        TH_float2halfbits(&single, &again);
        if (isnan(magnitude))
            wrong += !isnan(single) || !isnan(floats->storage->data[bits]) ||
                     !isnan(TH_half2float(back->storage->data[bits]));
        else
            wrong += single != (bits >> 15 ? -magnitude : magnitude) ||
                     floats->storage->data[bits] != single || again != bits ||
                     back->storage->data[bits].x != bits;
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(log_constants) {
    ck_assert(THLog2Pi == 1.8378770664093456 && THLogZero == -DBL_MAX && THLogOne == 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_gc_handler_fires_near_300_megabytes);
    tcase_add_test(tests, live_data_does_not_keep_the_gc_handler_busy);
    tcase_add_test(tests, the_thread_count_can_be_set);
    tcase_add_test(tests, atomics_return_what_was_there);
    tcase_add_test(tests, reference_counts_are_atomic);
    tcase_add_test(tests, seed_1_gives_the_known_stream);
    tcase_add_loop_test(tests, bulk_and_single_draws_leave_one_state, 0, 2);
    tcase_add_test(tests, saved_state_resumes_the_stream);
    tcase_add_test(tests, fresh_seeds_differ_and_can_be_replayed);
    tcase_add_test(tests, every_half_survives_a_round_trip);
    tcase_add_test(tests, log_constants);
}
