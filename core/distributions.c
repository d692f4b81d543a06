#include "distributions.h"

#include "checks.h"

/* The neighbour of a value of a floating dtype, on the side of `toward`. */
static double next_value(wick_dtype dtype, double value, double toward) {
    if (dtype != WICK_F16)
        return dtype == WICK_F64 ? nextafter(value, toward)
                                 : nextafterf((float)value, (float)toward);
    wick_half half = wick_half_from(value == 0 ? copysign(0, toward) : value);
    half.bits += value == 0 || (toward > value) == (value > 0) ? 1 : -1;
    return wick_half_to_float(half);
}

static double rounded(wick_dtype dtype, double value) {
    wk_element element;
    wk_element_from(&element, dtype, wick_real(value));
    return wick_scalar_load(dtype, &element).as.real;
}

void wk_uniform_bounds(wick_dtype dtype, double low, double high, double *least, double *greatest) {
    *least = rounded(dtype, low);
    *least = *least < low ? next_value(dtype, *least, INFINITY) : *least;
    *greatest = next_value(dtype, rounded(dtype, high), -INFINITY);
    if (!(*least <= *greatest)) {
        *least = -INFINITY;
        *greatest = INFINITY;
    }
}

wick_status wk_check_probabilities(const wick_context *context, const wick_view *p) {
    for (int greatest = 0; greatest < 2; greatest++) {
        wick_scalar extreme;
        WK_TRY(wick_reduce_all(context, greatest ? WICK_OP_MAX : WICK_OP_MIN, &extreme, p));
        WK_TRY(wk_check_distribution(WICK_OP_BERNOULLI, extreme.as.real, 0));
    }
    return WICK_OK;
}
