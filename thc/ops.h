/* The helpers for what THC has and TH lacks. Rows of codegen/thc.api name them in full. */
#ifndef THC_OPS_H
#define THC_OPS_H

#include "legacy/ops.h"
#include "legacy/views.h"

typedef enum { THC_WITHIN, THC_FROM_HOST, THC_TO_HOST } thc_route;

/* transfers.c. The operand on the host is one of TH's, so it has no `device`. */
th_status thc_copy(wick_dtype dtype, th_tensor *out, wick_dtype source_dtype, const th_tensor *x,
                   thc_route route, bool asynchronous);
th_status thc_storage_copy(wick_dtype dtype, th_storage *storage, wick_dtype source_dtype,
                           const th_storage *source, thc_route route);
th_status thc_storage_copy_array(wick_dtype dtype, th_storage *storage, const void *source);
th_status thc_convert_array(wick_dtype dtype, void *out, wick_dtype source_dtype, const void *x,
                            long count);

/* As the helpers that they are named after, but the mask or the index is on the host. */
th_status thc_masked_write(wick_dtype dtype, th_tensor *out, const th_tensor *mask,
                           const th_tensor *x, wick_scalar value);
th_status thc_masked_select(wick_dtype dtype, th_tensor *out, const th_tensor *x,
                            const th_tensor *mask);
th_status thc_index_select(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim,
                           const th_tensor *index, int index_base);
th_status thc_index_write(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                          const th_tensor *x, bool adds, int index_base);
th_status thc_index_fill(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                         wick_scalar value, int index_base);

/* composed.c */
th_status thc_mean(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim, int keepdim);
th_status thc_mean_all(wick_dtype dtype, const th_tensor *x, wick_scalar *result);
th_status thc_geometric(wick_dtype dtype, th_tensor *out, double p);
th_status thc_sort_pairs(wick_dtype dtype, th_tensor *keys, th_tensor *values, int dim,
                         int descending);
th_status thc_offsets(th_tensor *out, const th_tensor *x, long base, th_tensor *const *indexers);
th_status thc_convolve(wick_dtype dtype, th_conv_form form, th_tensor *out, wick_scalar beta,
                       const th_tensor *x, const th_tensor *kernel, const long *stride,
                       const char *type);
th_status thc_convolve_by_table(wick_dtype dtype, th_tensor *out, const th_tensor *x,
                                const th_tensor *kernel, long across, long down,
                                const th_tensor *table, long fan_in);

/* tensors.c */
th_status thc_list_dimensions(const th_tensor *tensor, bool strides, th_storage **result);
THCDescBuff thc_describe_size(const th_tensor *tensor);
th_status thc_texture(wick_dtype dtype, const th_tensor *tensor, cudaTextureObject_t *result);
th_status thc_refuse_mapping(const char *filename, ptrdiff_t size, int shared, th_storage **result);

/* Follows a helper that returns indices, for a client whose TH_INDEX_BASE is 1. */
static inline th_status thc_count_from_one(th_status status, const th_tensor *indices) {
    if (status != TH_OK || !indices)
        return status;
    const wick_view *view = TH_VIEW_AS(WICK_I64, indices);
    return th_core(wick_add_scalar(TH_CONTEXT, view, view, wick_int(1)), TH_PLAIN);
}

static inline int thc_storage_device(const th_storage *storage) {
    return storage->device;
}

static inline int thc_device(const th_tensor *tensor) {
    return tensor->storage ? tensor->storage->device : -1;
}

/* A tensor that lasts until the end of the block. */
#define THC_TEMPORARY(name) __attribute__((cleanup(th_clear))) th_tensor name = TH_FRESH_TENSOR

#endif
