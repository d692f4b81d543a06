/* Handlers: which one runs, on which thread, and with what. */
#include "tensors.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void count_plain(const char *message, void *data) {
    (void)message;
    ++*(int *)data;
}

static void add_argument(int argument, const char *message, void *data) {
    (void)message;
    *(int *)data += argument;
}

START_TEST(client_errors_carry_their_text_and_place) {
    ASSERT_RAISES(PLAIN_ERROR, _THError("a.c", 3, "%d%% wrong", 5));
    ck_assert_str_eq(caught.message, "5% wrong at a.c:3");
    ASSERT_RAISES(4, _THArgCheck("a.c", 7, 0, 4, "bad %s", "size"));
    ck_assert_str_eq(caught.message, "bad size at a.c:7");
    ASSERT_RAISES(PLAIN_ERROR, _THAssertionFailed("a.c", 9, "x > 0", "x is %d", -1));
    ck_assert_str_eq(caught.message, "Assertion `x > 0' failed. x is -1 at a.c:9");
    ASSERT_RAISES(NO_ERROR, THArgCheck(1, 2, "fine"); THAssert(1); THAssertMsg(1, "fine"));
    ASSERT_RAISES(PLAIN_ERROR, THAssert(1 > 2));
}
END_TEST

START_TEST(cleanup_runs_before_the_error) {
    static int cleaned;
    ASSERT_RAISES(3, THArgCheckWithCleanup(0, THCleanup(cleaned++, cleaned++;), 3, "no"));
    ASSERT_RAISES(PLAIN_ERROR,
                  THLapackCheckWithCleanup("%s failed at %d", THCleanup(cleaned++;), "gesv", 2));
    ck_assert_ptr_nonnull(strstr(caught.message, "gesv failed at 2"));
    ASSERT_RAISES(PLAIN_ERROR, THLapackCheck("%s failed at %d, %d", "gesv", -4, 0));
    ck_assert_ptr_nonnull(strstr(caught.message, "Illegal Argument 4"));
    ck_assert_int_eq(cleaned, 3);
}
END_TEST

static void *raise_both(void *unused) {
    THError("plain");
    THArgCheck(0, 10, "argument");
    return unused;
}

START_TEST(handlers_are_per_thread_over_defaults) {
    int own = 0, fallback = 0;
    THSetDefaultErrorHandler(count_plain, &fallback);
    THSetDefaultArgErrorHandler(add_argument, &fallback);
    THSetErrorHandler(count_plain, &own);
    THSetArgErrorHandler(add_argument, &own);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, raise_both, NULL), 0);
    pthread_join(thread, NULL);
    ck_assert(own == 0 && fallback == 11);
    raise_both(NULL);
    ck_assert(own == 11 && fallback == 11);
    stop_catching();
    raise_both(NULL);
    ck_assert(own == 11 && fallback == 22);
    THSetDefaultErrorHandler(NULL, NULL);
    THSetDefaultArgErrorHandler(NULL, NULL);
}
END_TEST

START_TEST(built_in_handlers_print_and_exit) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        ck_assert_ptr_nonnull(freopen(scratch_path("output"), "w", stdout));
        _THArgCheck("a.c", 1, _i, 2, "odd");
        _THError("a.c", 1, "odd");
        _exit(0);
    }
    int status;
    size_t size;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(WEXITSTATUS(status), 255);
    ck_assert_str_eq(read_file("output", &size),
                     _i ? "$ Error: odd at a.c:1\n" : "$ Invalid argument 2: odd at a.c:1\n");
}
END_TEST

START_TEST(messages_keep_the_phrases_that_clients_match) {
    THFloatTensor *a = FILLED(Float, 2, 3, 1), *b = FILLED(Float, 4, 2, 1), *out = EMPTY(Float);
    CATCH(THFloatTensor_addmm(out, 0, a, 1, a, b));
    ck_assert(strstr(caught.message, "size mismatch") && strstr(caught.message, "[2 x 3]") &&
              strstr(caught.message, "[4 x 2]"));
    CATCH(THFloatTensor_cmul(out, a, b));
    ck_assert(strstr(caught.message, "inconsistent tensor size") &&
              strstr(caught.message, "[4 x 2]"));
    CATCH(THFloatTensor_size(a, 5));
    ck_assert_ptr_nonnull(strstr(caught.message, "out of range"));
    CATCH(THFree(THAlloc(1L << 60)));
    ck_assert_ptr_nonnull(strstr(caught.message, "not enough memory"));
}
END_TEST

START_TEST(a_percent_sign_in_a_file_name_is_safe_as_a_format) {
    ASSERT_RAISES(PLAIN_ERROR, THDiskFile_new(scratch_path("missing/100%s%n"), "r", 0));
    ck_assert_ptr_nonnull(strstr(caught.message, "100%%s%%n"));
}
END_TEST

START_TEST(a_handler_may_return) {
    int errors = 0;
    THSetErrorHandler(count_plain, &errors);
    THSetArgErrorHandler(add_argument, &errors);
    THFloatTensor *a = TENSOR(Float, 2, 1, 2, 3, 4), *out = VECTOR(Float, 7, 8);
    ck_assert_ptr_null(THFloatTensor_newNarrow(a, 0, 9, 1));
    ck_assert_int_eq(errors, 3);
    ck_assert_float_eq(THFloatTensor_get2d(a, 5, 5), 0);
    THFloatTensor_cadd(out, a, 1, VECTOR(Float, 1, 2, 3));
    ck_assert_int_eq(errors, 6);
    ASSERT_HOLDS(Float, out, 7, 8);
    stop_catching();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, client_errors_carry_their_text_and_place);
    tcase_add_test(tests, cleanup_runs_before_the_error);
    tcase_add_test(tests, handlers_are_per_thread_over_defaults);
    tcase_add_loop_test(tests, built_in_handlers_print_and_exit, 0, 2);
    tcase_add_test(tests, messages_keep_the_phrases_that_clients_match);
    add_wick_only_test(tests, a_percent_sign_in_a_file_name_is_safe_as_a_format);
    add_wick_only_test(tests, a_handler_may_return);
}
