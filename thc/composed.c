/* THC's functions that are several of the shared helpers in a row. */
#include "ops.h"

static th_status convert(wick_dtype dtype, th_tensor *out, wick_dtype source_dtype,
                         const th_tensor *x) {
    TH_TRY(th_resize_as(dtype, out, x));
    return th_copy(dtype, out, source_dtype, x);
}

/* Integers are summed as longs, and the quotient is truncated. */
th_status thc_mean(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim, int keepdim) {
    if (wick_dtype_in(dtype, WICK_FLOATING))
        return th_reduce(dtype, WICK_OP_MEAN, out, NULL, x, dim, keepdim, 0, 0, 2);
    THC_TEMPORARY(wide);
    THC_TEMPORARY(sums);
    TH_TRY(convert(WICK_I64, &wide, dtype, x));
    TH_TRY(th_reduce(WICK_I64, WICK_OP_SUM, &sums, NULL, &wide, dim, keepdim, 0, 0, 2));
    TH_TRY(th_map_value(WICK_I64, WICK_OP_DIV, &sums, &sums, wick_int(x->size[dim]), false, false));
    return convert(dtype, out, WICK_I64, &sums);
}

th_status thc_mean_all(wick_dtype dtype, const th_tensor *x, wick_scalar *result) {
    bool whole = !wick_dtype_in(dtype, WICK_FLOATING) && th_count(x) > 0;
    TH_TRY(th_reduce_all(dtype, whole ? WICK_OP_SUM : WICK_OP_MEAN, x, NULL, 0, 0, result));
    if (whole)
        result->as.integer /= th_count(x);
    return TH_OK;
}

th_status thc_geometric(wick_dtype dtype, th_tensor *out, double p) {
    TH_REQUIRE(p > 0 && p < 1, 2, "the probability must be between 0 and 1, not %g", p);
    return th_distribution(dtype, WICK_OP_GEOMETRIC, out, thc_generator(), NULL, 1 - p, 0);
}

th_status thc_sort_pairs(wick_dtype dtype, th_tensor *keys, th_tensor *values, int dim,
                         int descending) {
    TH_REQUIRE(th_same_size(keys, values), 2, "the keys are %s, but the values are %s",
               TH_SHAPE(keys), TH_SHAPE(values));
    if (keys->nDimension == 0)
        return TH_OK;
    THC_TEMPORARY(order);
    TH_TRY(th_sort(dtype, keys, &order, keys, dim, descending));
    return th_gather(WICK_I64, values, values, dim, &order, 0);
}

/* Adds scale * terms[i] to each element of `sums` whose coordinate along `axis` is i. */
static th_status add_along(th_tensor *sums, int axis, long scale, const th_tensor *terms) {
    THC_TEMPORARY(spread);
    long stride[sums->nDimension];
    for (int d = 0; d < sums->nDimension; d++)
        stride[d] = d == axis;
    TH_TRY(th_clone(WICK_I64, &spread, terms));
    TH_TRY(th_resize(WICK_I64, &spread, sums->nDimension, sums->size, stride));
    return th_map(WICK_I64, WICK_OP_ADD_SCALED, sums, sums, &spread, NULL,
                  (wick_scalar[]){wick_int(scale)}, false, 0);
}

static bool continues_run(th_tensor *const *indexers, int dim) {
    return dim > 0 && indexers[dim] && indexers[dim - 1];
}

th_status thc_offsets(th_tensor *out, const th_tensor *x, long base, th_tensor *const *indexers) {
    TH_TRY(th_check_dim(x, 0, 2));
    long size[x->nDimension];
    int rank = 0;
    for (int d = 0; d < x->nDimension; d++) {
        long length = indexers[d] ? th_count(indexers[d]) : x->size[d];
        TH_REQUIRE(length > 0 && (!continues_run(indexers, d) || length == size[rank - 1]), 4,
                   "indexers must have elements, and neighbours as many as each other");
        if (!continues_run(indexers, d))
            size[rank++] = length;
    }
    THC_TEMPORARY(sums);
    THC_TEMPORARY(all);
    TH_TRY(th_resize(WICK_I64, &sums, rank, size, NULL));
    TH_TRY(th_fill(WICK_I64, &sums, NULL, NULL, wick_int(base)));
    for (int d = 0, axis = -1; d < x->nDimension; d++) {
        axis += !continues_run(indexers, d);
        if (!indexers[d])
            TH_TRY(th_range(WICK_I64, &all, wick_int(0), wick_int(x->size[d]), wick_int(1), false));
        TH_TRY(add_along(&sums, axis, x->stride[d], indexers[d] ? indexers[d] : &all));
    }
    return th_copy(WICK_I64, out, WICK_I64, &sums);
}

th_status thc_convolve(wick_dtype dtype, th_conv_form form, th_tensor *out, wick_scalar beta,
                       const th_tensor *x, const th_tensor *kernel, const long *stride,
                       const char *type) {
    TH_REQUIRE((type[0] == 'v' || type[0] == 'f') && (type[1] == 'x' || type[1] == 'c'), 7,
               "the type of convolution must be \"vx\", \"vc\", \"fx\" or \"fc\"");
    return th_convolve(dtype, form, out, beta, wick_int(1), x, kernel, 2, stride,
                       type[0] == 'f' ? "F" : "V", type[1] == 'c' ? "C" : "X");
}

/* The planes of `x` that one column of the table's pairs names. */
static th_status planes_of(wick_dtype dtype, th_tensor *out, const th_tensor *x,
                           const th_tensor *pairs, int column) {
    THC_TEMPORARY(index);
    TH_TRY(th_select(&index, pairs, 1, column));
    return th_index_select(dtype, out, x, 0, &index, 1);
}

th_status thc_convolve_by_table(wick_dtype dtype, th_tensor *out, const th_tensor *x,
                                const th_tensor *kernel, long across, long down,
                                const th_tensor *table, long fan_in) {
    TH_TRY(th_check_rank(x, 3, "the input", 3));
    TH_TRY(th_check_rank(kernel, 3, "the kernel", 4));
    TH_REQUIRE(across >= 1 && down >= 1, 5, "a stride must be positive");
    long links = th_count(table) / 2;
    TH_REQUIRE(fan_in > 0 && links > 0 && links % fan_in == 0, 7,
               "the table %s does not hold %ld pairs for each output plane", TH_SHAPE(table),
               fan_in);
    THC_TEMPORARY(pairs);
    THC_TEMPORARY(inputs);
    THC_TEMPORARY(kernels);
    TH_TRY(th_resize(WICK_I64, &pairs, 2, (const long[]){links, 2}, NULL));
    TH_TRY(th_copy(WICK_I64, &pairs, dtype, table));
    TH_TRY(planes_of(dtype, &inputs, x, &pairs, 0));
    TH_TRY(planes_of(dtype, &kernels, kernel, &pairs, 1));

    wick_convolution how = {.stride = {down, across}, .groups = links / fan_in};
    int64_t shape[3][4] = {{1, how.groups},
                           {1, links, x->size[1], x->size[2]},
                           {how.groups, fan_in, kernel->size[1], kernel->size[2]}},
            dims[3][WICK_DIMS(4)];
    for (int d = 0; d < 2; d++)
        TH_TRY(th_core(
            wick_convolution_size(&shape[0][2 + d], &how, d, shape[1][2 + d], shape[2][2 + d]), 2));
    TH_RESULT(result, 3);
    TH_TRY(th_plan(&result, dtype, out, 3, shape[0] + 1, NULL));
    wick_view view[] = {th_planned(&result),
                        wick_dense(th_data(dtype, &inputs), dtype, 4, shape[1], dims[1]),
                        wick_dense(th_data(dtype, &kernels), dtype, 4, shape[2], dims[2])};
    view[1].device = view[2].device = view[0].device;
    TH_TRY(th_core(wick_unsqueeze(&view[0], dims[0], &view[0], 0, 1), TH_PLAIN));
    return th_finish(wick_convolve(TH_CONTEXT, &view[0], wick_int(result.as_it_is), wick_int(1),
                                   &view[1], &view[2], &how),
                     TH_PLAIN, &result, NULL);
}
