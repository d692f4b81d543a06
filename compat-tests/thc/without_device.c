/* See no-device.sh. */
#include "fixture.h"

START_TEST(starting_fails_and_the_host_goes_on) {
    THCState *failed = THCState_alloc();
    for (int attempt = 0; attempt < 2; attempt++) {
        ASSERT_RAISES(PLAIN_ERROR, THCudaInit(failed));
        ck_assert_msg(strstr(caught.message, "driver") ||
                          strstr(caught.message, "no CUDA-capable device"),
                      "%s", caught.message);
        ck_assert_int_eq(THCState_getNumDevices(failed), 0);
    }
    THCudaShutdown(failed);
    THCState_free(failed);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, starting_fails_and_the_host_goes_on);
}
