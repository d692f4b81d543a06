#include "front.h"

wick_status wick_random_integers(const wick_context *context, const wick_view *out,
                                 wick_generator *generator, int64_t low, int64_t high) {
    return DISPATCH(RANDOM_INTEGERS, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_int(low), wick_int(high)));
}

wick_status wick_uniform(const wick_context *context, const wick_view *out,
                         wick_generator *generator, double low, double high) {
    return DISPATCH(UNIFORM, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_real(low), wick_real(high)));
}

wick_status wick_normal(const wick_context *context, const wick_view *out,
                        wick_generator *generator, double mean, double deviation) {
    return DISPATCH(NORMAL, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_real(mean), wick_real(deviation)));
}

wick_status wick_log_normal(const wick_context *context, const wick_view *out,
                            wick_generator *generator, double mean, double deviation) {
    return DISPATCH(LOG_NORMAL, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_real(mean), wick_real(deviation)));
}

wick_status wick_cauchy(const wick_context *context, const wick_view *out,
                        wick_generator *generator, double median, double scale) {
    return DISPATCH(CAUCHY, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_real(median), wick_real(scale)));
}

wick_status wick_exponential(const wick_context *context, const wick_view *out,
                             wick_generator *generator, double rate) {
    return DISPATCH(EXPONENTIAL, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_real(rate)));
}

wick_status wick_geometric(const wick_context *context, const wick_view *out,
                           wick_generator *generator, double p) {
    return DISPATCH(GEOMETRIC, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_real(p)));
}

wick_status wick_bernoulli(const wick_context *context, const wick_view *out,
                           wick_generator *generator, double p) {
    return DISPATCH(BERNOULLI, .operand = {out}, .with.generator = generator,
                    .scalar = SCALARS(wick_real(p)));
}

wick_status wick_bernoulli_each(const wick_context *context, const wick_view *out,
                                wick_generator *generator, const wick_view *p) {
    return DISPATCH(BERNOULLI_EACH, .operand = {out, p}, .with.generator = generator);
}

wick_status wick_standard_gamma(const wick_context *context, const wick_view *out,
                                wick_generator *generator, const wick_view *shape) {
    return DISPATCH(STANDARD_GAMMA, .operand = {out, shape}, .with.generator = generator);
}

wick_status wick_permutation(const wick_context *context, const wick_view *out,
                             wick_generator *generator) {
    return DISPATCH(PERMUTATION, .operand = {out}, .with.generator = generator);
}

wick_status wick_multinomial(const wick_context *context, const wick_view *out,
                             wick_generator *generator, const wick_view *weights, unsigned flags) {
    return DISPATCH(MULTINOMIAL, .operand = {out, weights}, .flags = flags,
                    .with.generator = generator);
}

wick_status wick_alias_setup(const wick_context *context, const wick_view *alias,
                             const wick_view *keep, const wick_view *weights) {
    return DISPATCH(ALIAS_SETUP, .operand = {alias, keep, weights});
}

wick_status wick_alias_draw(const wick_context *context, const wick_view *out,
                            wick_generator *generator, const wick_view *alias,
                            const wick_view *keep) {
    return DISPATCH(ALIAS_DRAW, .operand = {out, alias, keep}, .with.generator = generator);
}
