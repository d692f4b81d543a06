/* Many client threads at once, their own or OpenMP's. CI also runs this under ThreadSanitizer. */
#include "tensors.h"

#include <pthread.h>

enum { THREADS = 8, ROUNDS = 40, WIDTH = 40000 };

/* Every thread reads `ones`, and writes its own row of `rows`. */
static THFloatTensor *ones, *rows;

static void share_tensors(void) {
    ones = FILLED(Float, 200, WIDTH / 200, 1);
    rows = FILLED(Float, THREADS, WIDTH, 0);
}

/* Adds 1 to a row by a long way round, and returns whether all went right. */
static bool work_on_row(long row) {
    THFloatTensor *own = THFloatTensor_newSelect(rows, 0, row), *scratch = THFloatTensor_new();
    THFloatTensor *same = THFloatTensor_newContiguous(ones),
                  *turned = THFloatTensor_newTranspose(ones, 0, 1);
    THLongTensor *order = THLongTensor_new();
    THFloatTensor_sort(scratch, order, turned, 1, 0);
    THFloatTensor_addmm(scratch, 0, scratch, 1.0F / 256, same, turned);
    THFloatTensor_cumsum(scratch, scratch, 0);
    bool right = THFloatTensor_maxall(scratch) == 200 * 200 / 256.0F;
    THFloatTensor_cadd(own, own, 1, turned);
    THLongTensor_free(order);
    THFloatTensor *made[] = {own, scratch, same, turned};
    for (int i = 0; i < 4; i++)
        THFloatTensor_free(made[i]);
    return right;
}

/* The error reaches this thread's handler, with this thread's number in it. */
static bool fail_on_row(long row) {
    char expected[32];
    snprintf(expected, sizeof expected, "thread %ld ", row);
    CATCH(THFloatTensor_newSelect(rows, 0, THREADS + row));
    bool right = caught.argument == 3;
    CATCH(THError("thread %ld fails", row));
    return right && caught.argument == PLAIN_ERROR && strstr(caught.message, expected);
}

static void require_all_rounds_done(void) {
    ck_assert_float_eq(THFloatTensor_minall(rows), ROUNDS);
    ck_assert_float_eq(THFloatTensor_maxall(rows), ROUNDS);
    ck_assert_int_eq(ones->refcount + ones->storage->refcount + rows->storage->refcount, 3);
}

static void count_collection(void *collections) {
    ++*(int *)collections;
}

typedef struct {
    pthread_t thread;
    long row;
    int wrong, collections;
} client;

static void *run_client(void *argument) {
    client *self = argument;
    THSetNumThreads(self->row == 0 ? 2 : 1);
    THSetGCHandler(count_collection, &self->collections);
    for (int round = 0; round < ROUNDS; round++) {
        self->wrong += !work_on_row(self->row) + !fail_on_row(self->row);
        THSetDefaultErrorHandler(NULL, self);
    }
    THHeapUpdate(1L << (40 + self->row));
    THHeapUpdate(-(1L << (40 + self->row)));
    return NULL;
}

START_TEST(threads_share_storages_and_keep_their_handlers) {
    share_tensors();
    client clients[THREADS];
    for (long i = 0; i < THREADS; i++) {
        clients[i] = (client){.row = i};
        ck_assert_int_eq(pthread_create(&clients[i].thread, NULL, run_client, &clients[i]), 0);
    }
    int collections = 0;
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_join(clients[i].thread, NULL), 0);
        ck_assert_int_eq(clients[i].wrong, 0);
        collections += clients[i].collections;
    }
    ck_assert_int_gt(collections, 0);
    require_all_rounds_done();
}
END_TEST

START_TEST(calls_work_inside_a_parallel_region) {
    share_tensors();
    int wrong[THREADS] = {0};
#pragma omp parallel for num_threads(4)
    for (long row = 0; row < THREADS; row++)
        for (int round = 0; round < ROUNDS; round++)
            wrong[row] += !work_on_row(row) + !fail_on_row(row);
    ck_assert_mem_eq(wrong, (int[THREADS]){0}, sizeof wrong);
    require_all_rounds_done();
}
END_TEST

void add_tests(TCase *tests) {
    add_wick_only_test(tests, threads_share_storages_and_keep_their_handlers);
    add_wick_only_test(tests, calls_work_inside_a_parallel_region);
}
