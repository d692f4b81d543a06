/* TH's computing functions, each once for all types. A helper checks what the core cannot know,
 * such as which argument an error belongs to, plans its results, and calls the core.
 *
 * A row of codegen/th.api names a helper as its kind, and passes its parameters by these names.
 * Given indices count from `index_base`, and returned ones from 0. */
#ifndef TH_LEGACY_OPS_H
#define TH_LEGACY_OPS_H

#include "legacy/resize.h"

/* copy.c */
static inline th_status th_copy(wick_dtype dtype, th_tensor *out, wick_dtype source_dtype,
                                const th_tensor *x) {
    return th_core(wick_copy(TH_CONTEXT, TH_VIEW(out), TH_VIEW_AS(source_dtype, x)), TH_PLAIN);
}
th_status th_clone(wick_dtype dtype, th_tensor *out, const th_tensor *x);
th_status th_contiguous(wick_dtype dtype, th_tensor *x, th_tensor **result);
th_status th_free_copy_to(wick_dtype dtype, th_tensor *x, th_tensor *out);
th_status th_reshape(wick_dtype dtype, th_tensor *out, const th_tensor *x, const th_storage *size);
th_status th_concatenate(wick_dtype dtype, th_tensor *out, th_tensor *const *input, int count,
                         int dim, int index_base);

/* map.c. The result takes the shape of `a`. With `to_bytes`, it is a byte tensor. */
th_status th_map(wick_dtype dtype, wick_op op, th_tensor *out, const th_tensor *a,
                 const th_tensor *b, const th_tensor *c, const wick_scalar *scalar, bool to_bytes,
                 int argument);
th_status th_map_value(wick_dtype dtype, wick_op op, th_tensor *out, const th_tensor *a,
                       wick_scalar value, bool value_first, bool to_bytes);
th_status th_map_scaled(wick_dtype dtype, wick_op op, th_tensor *out, const th_tensor *a,
                        const void *value, wick_scalar alpha);
th_status th_polygamma(wick_dtype dtype, th_tensor *out, long n, const th_tensor *a);
th_status th_cross(wick_dtype dtype, th_tensor *out, const th_tensor *a, const th_tensor *b,
                   int dim);

/* reduce.c. A bad `dim` is an error in `argument`. */
th_status th_reduce_all(wick_dtype dtype, wick_op op, const th_tensor *x, const th_tensor *y,
                        double power, int biased, wick_scalar *result);
th_status th_median_all(wick_dtype dtype, const th_tensor *x, wick_scalar *result);
th_status th_trace(wick_dtype dtype, const th_tensor *x, wick_scalar *result);
th_status th_equal(wick_dtype dtype, const th_tensor *a, const th_tensor *b, bool *result);
th_status th_reduce(wick_dtype dtype, wick_op op, th_tensor *out, th_tensor *indices,
                    const th_tensor *x, int dim, int keepdim, double power, int biased,
                    int argument);
th_status th_kthvalue(wick_dtype dtype, th_tensor *out, th_tensor *indices, const th_tensor *x,
                      long k, int dim, int keepdim);
th_status th_median(wick_dtype dtype, th_tensor *out, th_tensor *indices, const th_tensor *x,
                    int dim, int keepdim);
th_status th_sort(wick_dtype dtype, th_tensor *out, th_tensor *indices, const th_tensor *x, int dim,
                  int descending);
th_status th_topk(wick_dtype dtype, th_tensor *out, th_tensor *indices, const th_tensor *x, long k,
                  int dim, int descending);
th_status th_scan(wick_dtype dtype, wick_op op, th_tensor *out, const th_tensor *x, int dim);
th_status th_renorm(wick_dtype dtype, th_tensor *out, const th_tensor *x, double power, int dim,
                    double limit);
th_status th_histogram(wick_dtype dtype, th_tensor *out, const th_tensor *x, long bins, double low,
                       double high, bool by_rows);

/* index.c. A NULL `x` writes `value`. */
th_status th_index_select(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim,
                          const th_tensor *index, int index_base);
th_status th_index_write(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                         const th_tensor *x, bool adds, int index_base);
th_status th_index_fill(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                        wick_scalar value, int index_base);
th_status th_gather(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim,
                    const th_tensor *index, int index_base);
th_status th_scatter(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                     const th_tensor *x, wick_scalar value, bool adds, int index_base);
th_status th_take(wick_dtype dtype, th_tensor *out, const th_tensor *x, const th_tensor *index);
th_status th_put(wick_dtype dtype, th_tensor *out, const th_tensor *index, const th_tensor *x,
                 int accumulate);
th_status th_masked_write(wick_dtype dtype, th_tensor *out, const th_tensor *mask,
                          const th_tensor *x, wick_scalar value);
th_status th_masked_select(wick_dtype dtype, th_tensor *out, const th_tensor *x,
                           const th_tensor *mask);
th_status th_nonzero(wick_dtype dtype, th_tensor *out, const th_tensor *x);

/* create.c. th_fill first gives `out` the shape of `size` or of `like`, if there is one. */
th_status th_fill(wick_dtype dtype, th_tensor *out, const th_storage *size, const th_tensor *like,
                  wick_scalar value);
th_status th_eye(wick_dtype dtype, th_tensor *out, long rows, long columns);
th_status th_diag(wick_dtype dtype, th_tensor *out, const th_tensor *x, long k);
th_status th_triangle(wick_dtype dtype, wick_op op, th_tensor *out, const th_tensor *x, long k);
th_status th_range(wick_dtype dtype, th_tensor *out, wick_scalar start, wick_scalar end,
                   wick_scalar step, bool inclusive);
th_status th_spaced(wick_dtype dtype, wick_op op, th_tensor *out, double first, double last,
                    long count);

/* product.c */
th_status th_product(wick_dtype dtype, wick_op op, th_tensor *out, wick_scalar beta,
                     const th_tensor *c, wick_scalar alpha, const th_tensor *a, const th_tensor *b);
th_status th_match(wick_dtype dtype, th_tensor *out, const th_tensor *a, const th_tensor *b,
                   wick_scalar gain);

/* convolution.c. The forms are TH's ways of pairing planes; `count` is the spatial rank. */
typedef enum {
    TH_CONV_MUL,
    TH_CONV_CMUL,
    TH_CONV_GER,
    TH_CONV_MV,
    TH_CONV_MM,
    TH_CONV_REV_GER,
    TH_CONV_REV_GERM
} th_conv_form;
th_status th_convolve(wick_dtype dtype, th_conv_form form, th_tensor *out, wick_scalar beta,
                      wick_scalar alpha, const th_tensor *x, const th_tensor *kernel, int count,
                      const long *stride, const char *valid_or_full, const char *xcorr_or_conv);
th_status th_convolve_arrays(wick_dtype dtype, void *out, wick_scalar alpha, const void *x,
                             const void *kernel, int count, const long *size, const long *taps,
                             const long *stride, bool full, bool flip, bool dilates);

/* linalg.c. A NULL input means that its result already holds it. */
th_status th_solve(wick_dtype dtype, wick_op op, th_tensor *x, th_tensor *factors,
                   const th_tensor *b, const th_tensor *a, const char *uplo, const char *trans,
                   const char *diag);
th_status th_factor(wick_dtype dtype, wick_op op, th_tensor *out, th_tensor *pivots,
                    const th_tensor *a, const char *uplo, double tolerance);
th_status th_eigen(wick_dtype dtype, th_tensor *values, th_tensor *vectors, const th_tensor *a,
                   const char *job, const char *uplo);
th_status th_svd(wick_dtype dtype, th_tensor *u, th_tensor *s, th_tensor *v, th_tensor *work,
                 const th_tensor *a, const char *job);
th_status th_qr(wick_dtype dtype, th_tensor *q, th_tensor *r, const th_tensor *a);
th_status th_qr_factor(wick_dtype dtype, th_tensor *out, th_tensor *scales, const th_tensor *a);
th_status th_use_reflectors(wick_dtype dtype, th_tensor *out, const th_tensor *a,
                            const th_tensor *scales, const th_tensor *c, const char *side,
                            const char *trans);
th_status th_lu(wick_dtype dtype, th_tensor *out, th_tensor *pivots, th_tensor *info, int pivot,
                const th_tensor *a);
th_status th_lu_solve(wick_dtype dtype, th_tensor *x, const th_tensor *b, const th_tensor *factors,
                      const th_tensor *pivots);

/* random.c. th_distribution first gives `out` the shape of `size`, if there is one. */
th_status th_draw(wick_op op, wick_generator *generator, double p, double q, double *result);
th_status th_draw_int(wick_op op, wick_generator *generator, double p, int *result);
th_status th_distribution(wick_dtype dtype, wick_op op, th_tensor *out, wick_generator *generator,
                          const th_storage *size, double p, double q);
th_status th_random(wick_dtype dtype, th_tensor *out, wick_generator *generator);
th_status th_random_between(wick_dtype dtype, th_tensor *out, wick_generator *generator, long low,
                            long high, int argument);
th_status th_bernoulli_each(wick_dtype dtype, th_tensor *out, wick_generator *generator,
                            wick_dtype source_dtype, const th_tensor *p);
th_status th_normal_each(wick_dtype dtype, th_tensor *out, wick_generator *generator,
                         const th_tensor *means, double mean, const th_tensor *deviations,
                         double deviation);
th_status th_standard_gamma(wick_dtype dtype, th_tensor *out, wick_generator *generator,
                            const th_tensor *shape);
th_status th_permutation(wick_dtype dtype, th_tensor *out, wick_generator *generator, long count);
th_status th_multinomial(wick_dtype dtype, th_tensor *out, wick_generator *generator,
                         const th_tensor *weights, int samples, int replace);
th_status th_alias_setup(wick_dtype dtype, const th_tensor *weights, th_tensor *alias,
                         th_tensor *keep);
th_status th_alias_draw(wick_dtype dtype, th_tensor *out, wick_generator *generator,
                        const th_tensor *alias, const th_tensor *keep);
th_status th_save_generator(const wick_generator *generator, th_tensor *out);
th_status th_restore_generator(wick_generator *generator, const th_tensor *state);

static inline th_status th_check_rank(const th_tensor *tensor, int rank, const char *name,
                                      int argument) {
    TH_REQUIRE(tensor->nDimension == rank, argument, "%s must have %d dimension%s, but is %s", name,
               rank, rank == 1 ? "" : "s", TH_SHAPE(tensor));
    return TH_OK;
}

#endif
