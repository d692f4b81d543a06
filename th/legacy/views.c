#include "legacy/views.h"

#include "legacy/sizes.h"

/* Copies a tensor's sizes and strides, with `removed` dimensions at `dim` giving way to `added`. */
static inline int splice(long *dims, const th_tensor *x, int dim, int removed, int added) {
    int rank = x->nDimension - removed + added;
    for (int d = 0; d < rank; d++) {
        bool kept = d < dim || d >= dim + added;
        int from = d < dim ? d : d - added + removed;
        dims[d] = kept ? x->size[from] : 1;
        dims[rank + d] = kept ? x->stride[from] : 1;
    }
    return rank;
}

/* Declares `dims`, with room for one more dimension than `x` has. */
#define START_VIEW() \
    x = x ? x : out; \
    long dims[2 * x->nDimension + 2]

th_status th_set(th_tensor *out, const th_tensor *x) {
    START_VIEW();
    return th_point_into(out, x, x->storageOffset, splice(dims, x, 0, 0, 0), dims);
}

th_status th_narrow(th_tensor *out, const th_tensor *x, int dim, long first, long size) {
    START_VIEW();
    TH_TRY(th_check_dim(x, dim, 2));
    TH_REQUIRE(first >= 0 && first < x->size[dim], 3,
               "the first index is out of range in dimension %d of %s", dim + TH_INDEX_BASE,
               TH_SHAPE(x));
    TH_REQUIRE(size > 0 && size <= x->size[dim] - first, 4,
               "a size of %ld is out of range in dimension %d of %s", size, dim + TH_INDEX_BASE,
               TH_SHAPE(x));
    int rank = splice(dims, x, 0, 0, 0);
    dims[dim] = size;
    return th_point_into(out, x, x->storageOffset + first * x->stride[dim], rank, dims);
}

th_status th_select(th_tensor *out, const th_tensor *x, int dim, long index) {
    START_VIEW();
    TH_REQUIRE(x->nDimension > 1, 1, "cannot select on a vector, or on an empty tensor");
    TH_TRY(th_check_dim(x, dim, 2));
    TH_REQUIRE(index >= 0 && index < x->size[dim], 3,
               "the index is out of range in dimension %d of %s", dim + TH_INDEX_BASE, TH_SHAPE(x));
    return th_point_into(out, x, x->storageOffset + index * x->stride[dim],
                         splice(dims, x, dim, 1, 0), dims);
}

th_status th_transpose(th_tensor *out, const th_tensor *x, int dim, int other) {
    START_VIEW();
    TH_TRY(th_check_dim(x, dim, 1));
    TH_TRY(th_check_dim(x, other, 2));
    int rank = splice(dims, x, 0, 0, 0);
    dims[dim] = x->size[other];
    dims[other] = x->size[dim];
    dims[rank + dim] = x->stride[other];
    dims[rank + other] = x->stride[dim];
    return th_point_into(out, x, x->storageOffset, rank, dims);
}

th_status th_unfold(th_tensor *out, const th_tensor *x, int dim, long size, long step) {
    START_VIEW();
    TH_REQUIRE(x->nDimension > 0, 1, "cannot unfold an empty tensor");
    TH_TRY(th_check_dim(x, dim, 2));
    TH_REQUIRE(size > 0 && size <= x->size[dim], 3,
               "a window of %ld is out of range in dimension %d of %s", size, dim + TH_INDEX_BASE,
               TH_SHAPE(x));
    int rank = splice(dims, x, x->nDimension, 0, 1);
    TH_REQUIRE(step > 0 && !__builtin_mul_overflow(step, x->stride[dim], &dims[rank + dim]), 4,
               "invalid step %ld", step);
    dims[dim] = (x->size[dim] - size) / step + 1;
    dims[rank - 1] = size;
    dims[2 * rank - 1] = x->stride[dim];
    long count;
    TH_REQUIRE(!__builtin_mul_overflow(th_product_of(rank - 1, dims), size, &count), 3,
               "windows of %ld give too many elements", size);
    return th_point_into(out, x, x->storageOffset, rank, dims);
}

th_status th_squeeze(th_tensor *out, const th_tensor *x) {
    START_VIEW();
    int rank = 0, kept = 0;
    for (int d = 0; d < x->nDimension; d++)
        rank += x->size[d] != 1;
    for (int d = 0; d < x->nDimension; d++) {
        if (x->size[d] != 1) {
            dims[kept] = x->size[d];
            dims[rank + kept++] = x->stride[d];
        }
    }
    if (rank == 0 && x->nDimension > 0)
        dims[0] = dims[1] = rank = 1;
    return th_point_into(out, x, x->storageOffset, rank, dims);
}

th_status th_squeeze_one(th_tensor *out, const th_tensor *x, int dim) {
    START_VIEW();
    TH_TRY(th_check_dim(x, dim, 2));
    return th_point_into(out, x, x->storageOffset,
                         splice(dims, x, dim, x->size[dim] == 1 && x->nDimension > 1, 0), dims);
}

th_status th_unsqueeze(th_tensor *out, const th_tensor *x, int dim) {
    START_VIEW();
    TH_REQUIRE(x->nDimension > 0, 2, "cannot unsqueeze an empty tensor");
    if (dim != x->nDimension)
        TH_TRY(th_check_dim(x, dim, 2));
    int rank = splice(dims, x, dim, 0, 1);
    dims[rank + dim] = dim < x->nDimension ? x->size[dim] * x->stride[dim] : 1;
    return th_point_into(out, x, x->storageOffset, rank, dims);
}

th_status th_view_as(wick_dtype dtype, th_tensor *out, const th_tensor *x, const th_storage *size) {
    int rank;
    TH_REQUIRE(th_is_contiguous(x), 1, "input is not contiguous");
    TH_TRY(th_rank_of_list(size, &rank));
    long inferred[rank + 1];
    TH_TRY(th_infer_sizes(inferred, size, th_count(x)));
    return th_set_storage(dtype, out, x->storage, x->storageOffset, rank, inferred, NULL);
}

static th_status expand_to(wick_dtype dtype, th_tensor *out, const th_tensor *x, int rank,
                           const long *size) {
    long sizes[rank + 1], strides[rank + 1];
    char reason[256];
    TH_REQUIRE(th_expanded_geometry(sizes, strides, x->size, x->stride, x->nDimension, size, rank,
                                    reason, sizeof reason),
               TH_PLAIN, "%s", reason);
    return th_set_storage(dtype, out, x->storage, x->storageOffset, rank, sizes, strides);
}

th_status th_expand(wick_dtype dtype, th_tensor *out, const th_tensor *x, const th_storage *size) {
    int rank;
    TH_REQUIRE(x->nDimension > 0, 0, "can't expand an empty tensor");
    TH_TRY(th_rank_of_list(size, &rank));
    TH_REQUIRE(rank >= x->nDimension, 1, "%d sizes are too few to expand %s", rank, TH_SHAPE(x));
    return expand_to(dtype, out, x, rank, (const long *)size->data);
}

th_status th_expand_together(wick_dtype dtype, th_tensor **outs, th_tensor **inputs, int count) {
    int rank = 0;
    TH_REQUIRE(count > 0, 2, "there are no tensors to expand");
    for (int i = 0; i < count; i++) {
        TH_REQUIRE(inputs[i]->nDimension > 0, i, "can't expand empty tensor %d", i);
        rank = THMax(rank, inputs[i]->nDimension);
    }
    long common[rank];
    char reason[256];
    for (int d = 0; d < rank; d++)
        common[d] = 1;
    for (int i = 0; i < count; i++)
        TH_REQUIRE(th_broadcast_into(common, rank, inputs[i]->size, inputs[i]->nDimension, reason,
                                     sizeof reason),
                   TH_PLAIN, "%s", reason);
    for (int i = 0; i < count; i++)
        TH_TRY(expand_to(dtype, outs[i], inputs[i], rank, common));
    return TH_OK;
}
