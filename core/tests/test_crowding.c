/* Results do not depend on whether threads have stalled. */
#include "support.h"

/* In place of OpenMP's clock. It makes every team of two seem to stall. */
double omp_get_wtime(void) {
    static _Thread_local int readings;
    return 0.002 * readings++;
}

START_TEST(a_stall_changes_no_product) {
    wick_generator generator;
    wick_generator_seed(&generator, 1);
    const wick_view *a = ARRAY(WICK_F32, (2, 91, 91), 0), *first = ARRAY(WICK_F32, (2, 91, 91), 0),
                    *later = ARRAY(WICK_F32, (2, 91, 91), 0);
    wick_set_threads(1);
    OK(wick_normal(NULL, a, &generator, 0, 1));
    wick_set_threads(2);
    for (int round = 0; round < 20; round++) {
        OK(wick_baddbmm(NULL, round ? later : first, wick_int(0), NULL, wick_int(1), a, a));
        REQUIRE(round == 0 || first_difference(later, first, 0) < 0, "round %d differs", round);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_stall_changes_no_product);
}
