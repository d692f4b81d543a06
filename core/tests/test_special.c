/* Special functions against mpmath's values, and gamma draws against their distribution. */
#include "support.h"

#include <math.h>

static const struct {
    wick_op op;
    int order;
    double x, value;
} known[] = {
    {WICK_OP_EXPM1, 0, 9.094947017729282e-13, 9.0949470177334183e-13},
    {WICK_OP_EXPM1, 0, -3.5, -0.9698026165776815},
    {WICK_OP_LOG2, 0, 0.375, -1.4150374992788438},
    {WICK_OP_LOG10, 0, 250.0, 2.3979400086720376},
    {WICK_OP_ERF, 0, -0.25, -0.27632639016823693},
    {WICK_OP_ERF, 0, 2.5, 0.99959304798255504},
    {WICK_OP_ERFC, 0, -1.0, 1.8427007929497149},
    {WICK_OP_ERFC, 0, 8.0, 1.1224297172982927e-29},
    {WICK_OP_ERFINV, 0, 7.888609052210118e-31, 6.9910977464389683e-31},
    {WICK_OP_ERFINV, 0, 0.001953125, 0.0017309136924150655},
    {WICK_OP_ERFINV, 0, -0.25, -0.2253120550121781},
    {WICK_OP_ERFINV, 0, 0.5, 0.47693627620446987},
    {WICK_OP_ERFINV, 0, 0.96875, 1.5230194019969561},
    {WICK_OP_ERFINV, 0, 0.9999999403953552, 3.8325068569007109},
    {WICK_OP_DIGAMMA, 0, 9.5367431640625e-07, -1048576.5772140962},
    {WICK_OP_DIGAMMA, 0, 0.5, -1.9635100260214235},
    {WICK_OP_DIGAMMA, 0, 3.0, 0.92278433509846714},
    {WICK_OP_DIGAMMA, 0, 1000000.0, 13.815510057964191},
    {WICK_OP_DIGAMMA, 0, -0.25, 2.9141391202135278},
    {WICK_OP_DIGAMMA, 0, -1000.625, 5.6075894036483407},
    {WICK_OP_TRIGAMMA, 0, 9.5367431640625e-07, 1099511627777.6449},
    {WICK_OP_TRIGAMMA, 0, 1.0, 1.6449340668482264},
    {WICK_OP_TRIGAMMA, 0, 13.0, 0.079957428427323946},
    {WICK_OP_TRIGAMMA, 0, 1.2676506002282294e+30, 7.8886090522101181e-31},
    {WICK_OP_TRIGAMMA, 0, -0.25, 18.541879647671606},
    {WICK_OP_TRIGAMMA, 0, -1000.625, 11.561961929620766},
    {WICK_OP_POLYGAMMA, 0, 2.5, 0.70315664064524319},
    {WICK_OP_POLYGAMMA, 2, 0.5, -16.82879664423432},
    {WICK_OP_POLYGAMMA, 2, 14.0, -0.0054794656903124877},
    {WICK_OP_POLYGAMMA, 2, -2.25, 123.89694977406017},
    {WICK_OP_POLYGAMMA, 3, 1.5, 1.4090910340024372},
    {WICK_OP_POLYGAMMA, 3, -7.875, 24590.998943859454},
    {WICK_OP_POLYGAMMA, 30, 42.0, -2.4853547600293566e-18},
    {WICK_OP_POLYGAMMA, 30, 8.5, -4225.837578453342},
    {WICK_OP_POLYGAMMA, 200, 80.0, -2.5895712924264639e-8},
};

static double apply(wick_op op, int order, wick_dtype dtype, double x) {
    const wick_view *view = ARRAY(dtype, (1), x);
    const wick_scalar scalar = wick_int(order);
    OK(wick_dispatch(NULL, &(wick_call){.op = op, .operand = {view, view}, .scalar = &scalar}));
    return value_at(view, 0);
}

START_TEST(values_are_right) {
    const double value = known[_i].value;
    ck_assert_double_eq_tol(apply(known[_i].op, known[_i].order, WICK_F64, known[_i].x) / value, 1,
                            4e-15 * (1 + known[_i].order));
    ck_assert_double_eq_tol(apply(known[_i].op, known[_i].order, WICK_F32, known[_i].x) / value, 1,
                            2e-7);
}
END_TEST

START_TEST(edges_are_right) {
    ck_assert_double_eq(apply(WICK_OP_ERFINV, 0, WICK_F64, -1), -INFINITY);
    ck_assert_double_eq_tol(apply(WICK_OP_ERFINV, 0, WICK_F64, 1 - 0x1p-53), 5.8635847487551679,
                            4e-15);
    ck_assert_double_nan(apply(WICK_OP_ERFINV, 0, WICK_F64, 1.5));
    ck_assert_double_eq(apply(WICK_OP_DIGAMMA, 0, WICK_F64, 0), -INFINITY);
    ck_assert_double_eq(apply(WICK_OP_DIGAMMA, 0, WICK_F64, INFINITY), INFINITY);
    ck_assert_double_nan(apply(WICK_OP_DIGAMMA, 0, WICK_F64, -3));
    ck_assert_double_eq(apply(WICK_OP_TRIGAMMA, 0, WICK_F64, -3), INFINITY);
    ck_assert_double_eq(apply(WICK_OP_TRIGAMMA, 0, WICK_F64, INFINITY), 0);
    for (wick_op op = WICK_OP_EXPM1; op <= WICK_OP_POLYGAMMA; op++)
        ck_assert_double_nan(apply(op, 2, WICK_F32, NAN));
    const wick_view *x = ARRAY(WICK_F32, (1), 1);
    ck_assert_int_eq(wick_polygamma(NULL, x, -1, x), WICK_BAD_ARGUMENT);
    ck_assert_int_eq(wick_polygamma(NULL, x, 1001, x), WICK_BAD_ARGUMENT);
}
END_TEST

/* By the test of Kolmogorov and Smirnov, for the shapes 1/2, 1 and 2. */
START_TEST(gamma_draws_follow_their_distribution) {
    enum { DRAWS = 40000 };
    wick_generator generator;
    wick_generator_seed(&generator, 1);
    const wick_view *out = ARRAY(WICK_F64, (DRAWS), 0);
    OK(wick_standard_gamma(NULL, out, &generator, ARRAY(WICK_F64, (1), ldexp(1, _i))));
    OK(wick_sort(NULL, out, NULL, out, 0, 0));
    for (int i = 0; i < DRAWS; i += 10) {
        const double x = value_at(out, i),
                     below = _i < 0 ? erf(sqrt(x)) : 1 - exp(-x) * (1 + _i * x);
        ck_assert_double_eq_tol(below, (double)i / DRAWS, 2 / sqrt(DRAWS));
    }
}
END_TEST

START_TEST(gamma_draws_are_positive) {
    wick_generator generator;
    wick_generator_seed(&generator, 1);
    const wick_view *out = ARRAY(_i, (50), 0);
    OK(wick_standard_gamma(NULL, out, &generator, ARRAY(_i, (1), 1e-3)));
    for (int i = 0; i < 50; i++)
        ck_assert_double_gt(value_at(out, i), 0);
    const double bad[] = {0, -1, NAN, INFINITY};
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(wick_standard_gamma(NULL, out, &generator, ARRAY(_i, (50), 1, bad[i])),
                         WICK_BAD_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, values_are_right, 0, sizeof known / sizeof *known);
    tcase_add_test(tests, edges_are_right);
    tcase_add_loop_test(tests, gamma_draws_follow_their_distribution, -1, 2);
    tcase_add_loop_test(tests, gamma_draws_are_positive, WICK_F16, WICK_F64 + 1);
}
