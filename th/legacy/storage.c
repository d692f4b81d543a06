#include "legacy/storage.h"

#include "legacy/memory.h"
#include "mapping.h"

_Static_assert(sizeof(th_storage) == sizeof(THFloatStorage) &&
                   offsetof(th_storage, view) == offsetof(THFloatStorage, view),
               "one layout");

const wick_context th_conventions = {.conventions = WICK_PAIR_BY_COUNT | WICK_INDEX_FROM_ONE};

static void *default_malloc(void *context, ptrdiff_t size) {
    (void)context;
    return THAlloc(size);
}

static void *default_realloc(void *context, void *block, ptrdiff_t size) {
    (void)context;
    return THRealloc(block, size);
}

static void default_free(void *context, void *block) {
    (void)context;
    th_release(block);
}

THAllocator THDefaultAllocator = {default_malloc, default_realloc, default_free};

static th_status bytes_of(wick_dtype dtype, ptrdiff_t size, ptrdiff_t *bytes) {
    TH_REQUIRE(size >= 0 && !__builtin_mul_overflow(size, wick_dtype_size(dtype), bytes), TH_PLAIN,
               "invalid memory size: a storage cannot hold %td elements", size);
    return TH_OK;
}

/* A client's allocator may raise, so callers hold nothing when they come here. */
static th_status allocate_with(const THAllocator *allocator, void *context, ptrdiff_t bytes,
                               char **data) {
    if (allocator->malloc == default_malloc)
        return th_allocate(data, bytes);
    *data = allocator->malloc(context, bytes);
    TH_REQUIRE(*data || bytes == 0, TH_PLAIN, "not enough memory: the allocator refused %td bytes",
               bytes);
    return TH_OK;
}

th_status th_storage_wrap(void *data, ptrdiff_t size, THAllocator *allocator, void *context,
                          th_storage **result) {
    TH_REQUIRE(size >= 0, 2, "invalid memory size: a storage cannot hold %td elements", size);
    TH_TRY(th_allocate_small((void **)result, sizeof **result));
    **result = (th_storage){data,
                            size,
                            1,
                            TH_STORAGE_REFCOUNTED | TH_STORAGE_RESIZABLE | TH_STORAGE_FREEMEM,
                            allocator ? allocator : &THDefaultAllocator,
                            context,
                            NULL};
    return TH_OK;
}

th_status th_storage_new(wick_dtype dtype, ptrdiff_t size, THAllocator *allocator, void *context,
                         th_storage **result) {
    ptrdiff_t bytes;
    char *data;
    allocator = allocator ? allocator : &THDefaultAllocator;
    TH_TRY(bytes_of(dtype, size, &bytes));
    TH_TRY(allocate_with(allocator, context, bytes, &data));
    if (th_storage_wrap(data, size, allocator, context, result) == TH_OK)
        return TH_OK;
    allocator->free(context, data);
    return TH_FAILED;
}

th_status th_storage_of(wick_dtype dtype, int count, const void *value, th_storage **result) {
    TH_TRY(th_storage_new(dtype, count, NULL, NULL, result));
    if (count > 0)
        memcpy((*result)->data, value, (size_t)count * th_element_size(dtype));
    return TH_OK;
}

th_status th_storage_map(wick_dtype dtype, const char *filename, ptrdiff_t size, int flags,
                         th_storage **result) {
    ptrdiff_t bytes;
    THMapAllocatorContext *context;
    void *data;
    TH_TRY(bytes_of(dtype, size > 0 ? size : 0, &bytes));
    TH_TRY(th_mapping_new(filename, -1, flags, &context));
    if (th_mapping_open(context, bytes, &data) != TH_OK) {
        THMapAllocatorContext_free(context);
        return TH_FAILED;
    }
    if (th_storage_wrap(data, THMapAllocatorContext_size(context) / wick_dtype_size(dtype),
                        &THMapAllocator, context, result) != TH_OK) {
        THMapAllocator.free(context, data);
        return TH_FAILED;
    }
    th_storage_flag(*result, TH_STORAGE_RESIZABLE, false);
    return TH_OK;
}

th_status th_storage_resize(wick_dtype dtype, th_storage *storage, ptrdiff_t size) {
    TH_REQUIRE(storage->flag & TH_STORAGE_RESIZABLE, TH_PLAIN,
               "cannot resize a storage that is not resizable, from %td to %td elements",
               storage->size, size);
    const THAllocator *allocator = storage->allocator;
    ptrdiff_t bytes;
    TH_TRY(bytes_of(dtype, size, &bytes));
    if (allocator->realloc == default_realloc) {
        TH_TRY(th_reallocate(&storage->data, bytes));
    } else if (allocator->realloc) {
        char *data = allocator->realloc(storage->allocatorContext, storage->data, bytes);
        TH_REQUIRE(data || bytes == 0, TH_PLAIN,
                   "not enough memory: the allocator refused %td bytes", bytes);
        storage->data = data;
    } else {
        char *data = NULL, *old = storage->data;
        if (bytes > 0)
            TH_TRY(allocate_with(allocator, storage->allocatorContext, bytes, &data));
        if (data && old)
            memcpy(data, old, (size_t)THMin(size, storage->size) * th_element_size(dtype));
        storage->data = data;
        storage->size = size;
        if (old)
            allocator->free(storage->allocatorContext, old);
    }
    storage->size = size;
    return TH_OK;
}

void th_storage_free(th_storage *storage) {
    while (storage && (storage->flag & TH_STORAGE_REFCOUNTED) &&
           __atomic_load_n(&storage->refcount, __ATOMIC_RELAXED) > 0 &&
           th_release_count(&storage->refcount)) {
        th_storage last = *storage;
        free(storage);
        if (last.flag & TH_STORAGE_FREEMEM)
            last.allocator->free(last.allocatorContext, last.data);
        storage = last.flag & TH_STORAGE_VIEW ? last.view : NULL;
    }
}

void th_storage_swap(th_storage *storage, th_storage *other) {
#define EXCHANGE(field) \
    do { \
        __auto_type first = storage->field; \
        storage->field = other->field; \
        other->field = first; \
    } while (0)
    /* All but the count, which belongs to the holders of each pointer. */
    EXCHANGE(data);
    EXCHANGE(size);
    EXCHANGE(flag);
    EXCHANGE(allocator);
    EXCHANGE(allocatorContext);
    EXCHANGE(view);
}

static th_status copy_into(wick_dtype dtype, th_storage *storage, wick_view source) {
    return th_core(wick_copy(TH_CONTEXT,
                             TH_ARGUMENT(th_vector(storage->data, dtype, &storage->size, NULL)),
                             &source),
                   TH_PLAIN);
}

th_status th_storage_fill(wick_dtype dtype, th_storage *storage, const void *value) {
    return copy_into(dtype, storage, th_single(value, dtype));
}

th_status th_storage_copy(wick_dtype dtype, th_storage *storage, wick_dtype source_dtype,
                          const th_storage *source, bool exact) {
    TH_REQUIRE(exact ? source->size == storage->size : source->size >= storage->size, 2,
               "size mismatch: cannot copy a storage of %td into one of %td", source->size,
               storage->size);
    return copy_into(dtype, storage, th_vector(source->data, source_dtype, &storage->size, NULL));
}

th_status th_storage_copy_array(wick_dtype dtype, th_storage *storage, const void *source) {
    return copy_into(dtype, storage, th_vector(source, dtype, &storage->size, NULL));
}
