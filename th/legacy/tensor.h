/* Tensors of every type: fields, lifetime and single elements. The struct is the public one, and
 * the only truth about a tensor, because clients also write to it. */
#ifndef TH_LEGACY_TENSOR_H
#define TH_LEGACY_TENSOR_H

#include "legacy/storage.h"

typedef struct th_tensor {
    long *size;
    long *stride;
    int nDimension;
    th_storage *storage;
    ptrdiff_t storageOffset;
    int refcount;
    char flag;
} th_tensor;

/* A new tensor is built in a variable that starts like this, and then goes to th_adopt. */
#define TH_FRESH_TENSOR ((th_tensor){.refcount = 1, .flag = TH_TENSOR_REFCOUNTED})

/* Moves the tensor to the heap if `built` is TH_OK, and otherwise releases what it holds. */
th_status th_adopt(th_status built, th_tensor *fresh, th_tensor **result);

void th_free(th_tensor *tensor);
THDescBuff th_describe(const th_tensor *tensor);
THDescBuff th_describe_size(const th_tensor *tensor);
th_status th_list_dimensions(const th_tensor *tensor, bool strides, th_storage **result);

/* A tensor's shape as a string for "%s". */
#define TH_SHAPE(tensor) (wick_describe_shape((tensor)->nDimension, (tensor)->size).text)

static inline void *th_data(wick_dtype dtype, const th_tensor *tensor) {
    const th_storage *storage = tensor->storage;
    return storage && storage->data ? storage->data + tensor->storageOffset * wick_dtype_size(dtype)
                                    : NULL;
}

/* It borrows the tensor's arrays and the storage's address, so take it after every resize. TH's
 * rank 0 is empty, which the core spells as a vector of none. */
static inline wick_view th_view_on(wick_dtype dtype, const th_tensor *tensor, wick_device device) {
    static const long none = 0;
    void *data = th_data(dtype, tensor);
    if (tensor->nDimension <= 0 || !data)
        return th_vector_on(NULL, dtype, &none, NULL, device);
    return (wick_view){data,           tensor->size, tensor->stride, tensor->nDimension,
                       (uint8_t)dtype, device};
}

static inline wick_view th_view(wick_dtype dtype, const th_tensor *tensor) {
    return th_view_on(dtype, tensor, th_device_of(tensor->nDimension > 0 ? tensor->storage : NULL));
}

#define TH_VIEW_AS(dtype, tensor) TH_ARGUMENT(th_view(dtype, tensor))
#define TH_VIEW(tensor) TH_VIEW_AS(dtype, tensor)

static inline th_storage *th_storage_under(const th_tensor *tensor) {
    return tensor->storage;
}

static inline ptrdiff_t th_offset(const th_tensor *tensor) {
    return tensor->storageOffset;
}

static inline int th_rank(const th_tensor *tensor) {
    return tensor->nDimension;
}

static inline ptrdiff_t th_product_of(long rank, const long *size) {
    ptrdiff_t count = rank > 0;
    for (long d = 0; d < rank; d++)
        count *= size[d];
    return count;
}

static inline ptrdiff_t th_count(const th_tensor *tensor) {
    return th_product_of(tensor->nDimension, tensor->size);
}

static inline bool th_same_numbers(const long *a, long a_count, const long *b, long b_count) {
    if (a_count != b_count)
        return false;
    for (long d = 0; d < a_count; d++)
        if (a[d] != b[d])
            return false;
    return true;
}

static inline bool th_same_size(const th_tensor *tensor, const th_tensor *other) {
    return th_same_numbers(tensor->size, tensor->nDimension, other->size, other->nDimension);
}

static inline bool th_has_size(const th_tensor *tensor, const th_storage *size) {
    return th_same_numbers(tensor->size, tensor->nDimension, (const long *)size->data, size->size);
}

static inline bool th_is_contiguous(const th_tensor *tensor) {
    return wick_is_contiguous(
        &(wick_view){.shape = tensor->size, .stride = tensor->stride, .rank = tensor->nDimension});
}

static inline bool th_is_set_to(wick_dtype dtype, const th_tensor *tensor, const th_tensor *other) {
    return (tensor->storage || TH_EMPTIES_ARE_SET_TO) && tensor->storage == other->storage &&
           tensor->storageOffset == other->storageOffset &&
           wick_is_set_to(TH_VIEW(tensor), TH_VIEW(other));
}

static inline th_status th_check_dim(const th_tensor *tensor, int dim, int argument) {
    TH_REQUIRE(dim >= 0 && dim < tensor->nDimension, argument, "dimension %ld out of range for %s",
               (long)dim + TH_INDEX_BASE, TH_SHAPE(tensor));
    return TH_OK;
}

static inline th_status th_dimension(const th_tensor *tensor, int dim, bool strides, long *result) {
    TH_TRY(th_check_dim(tensor, dim, 2));
    *result = (strides ? tensor->stride : tensor->size)[dim];
    return TH_OK;
}

static inline void th_flag(th_tensor *tensor, char flag, bool on) {
    tensor->flag = (char)(on ? tensor->flag | flag : tensor->flag & ~flag);
}

static inline void th_retain(th_tensor *tensor) {
    if (tensor->flag & TH_TENSOR_REFCOUNTED)
        th_retain_count(&tensor->refcount);
}

static inline th_status th_element(wick_dtype dtype, const th_tensor *tensor, int count,
                                   const long *index, const void *value, void *result) {
    TH_REQUIRE(tensor->nDimension == count && tensor->storage, 1,
               "the tensor must have %d dimensions, but is %s", count, TH_SHAPE(tensor));
    ptrdiff_t position = tensor->storageOffset;
    for (int d = 0; d < count; d++) {
        TH_REQUIRE(index[d] >= 0 && index[d] < tensor->size[d], 2,
                   "index %ld is out of range in dimension %d of %s", index[d], d + TH_INDEX_BASE,
                   TH_SHAPE(tensor));
        position += index[d] * tensor->stride[d];
    }
    return th_storage_element(dtype, tensor->storage, position, value, result);
}

/* Gives back a tensor's storage and arrays, but not the struct. */
void th_clear(th_tensor *tensor);

/* Leaves a fresh tensor empty. */
static inline th_status th_keep_empty(const th_tensor *out) {
    (void)out;
    return TH_OK;
}

#endif
