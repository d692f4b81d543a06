/* Functions of single numbers whose signatures are not the core's. */
#include "legacy/error.h"

#include <TH.h>

const double THLog2Pi = 1.83787706640934548356, THLogZero = -DBL_MAX, THLogOne = 0;

double THLog1p(const double x) {
    return log1p(x);
}

double THLogSub(double a, double b) {
    if (a < b)
        th_check(th_fail(TH_PLAIN, "LogSub: the first logarithm, %g, is less than the second, %g",
                         a, b));
    return wick_log_sub(a, b);
}

THHalf TH_float2half(float value) {
    return (THHalf){wick_half_from(value).bits};
}

float TH_half2float(THHalf value) {
    return wick_half_to_float((wick_half){value.x});
}

void TH_float2halfbits(float *value, unsigned short *bits) {
    *bits = TH_float2half(*value).x;
}

void TH_halfbits2float(unsigned short *bits, float *value) {
    *value = TH_half2float((THHalf){*bits});
}
