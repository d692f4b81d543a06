/* Arithmetic on single numbers that are held as logarithms. */
#ifndef WICK_LOGSPACE_H
#define WICK_LOGSPACE_H

#include <wick/common.h>

WICK_BEGIN_DECLARATIONS

/* log(exp(a) + exp(b)). A term more than 18.42 below the other, a ratio of 1e-8, is dropped. */
double wick_log_add(double a, double b);

/* log(exp(a) - exp(b)) for a >= b, with the same cut-off. It is -DBL_MAX if they are equal. */
double wick_log_sub(double a, double b);

/* exp(-x) to within 3e-5 for x >= 0, from a short polynomial; 0 from 13 on. */
double wick_exp_minus_approx(double x);

WICK_END_DECLARATIONS

#endif
