/* The host memory under a storage. */
#include "legacy/memory.h"
#include "legacy/storage.h"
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

void th_block_adopt(th_storage *storage) {
    if (!storage->allocator)
        storage->allocator = &THDefaultAllocator;
}

th_status th_block_new(th_storage *storage, ptrdiff_t bytes) {
    return allocate_with(storage->allocator, storage->allocatorContext, bytes, &storage->data);
}

th_status th_block_resize(th_storage *storage, ptrdiff_t old_bytes, ptrdiff_t bytes) {
    const THAllocator *allocator = storage->allocator;
    char *data = NULL, *old = storage->data;
    if (allocator->realloc == default_realloc)
        return th_reallocate(&storage->data, bytes);
    if (allocator->realloc) {
        data = allocator->realloc(storage->allocatorContext, old, bytes);
        TH_REQUIRE(data || bytes == 0, TH_PLAIN,
                   "not enough memory: the allocator refused %td bytes", bytes);
        storage->data = data;
        return TH_OK;
    }
    if (bytes > 0)
        TH_TRY(allocate_with(allocator, storage->allocatorContext, bytes, &data));
    if (data && old)
        memcpy(data, old, (size_t)THMin(bytes, old_bytes));
    storage->data = data;
    if (old)
        allocator->free(storage->allocatorContext, old);
    return TH_OK;
}

th_status th_storage_map(wick_dtype dtype, const char *filename, ptrdiff_t size, int flags,
                         th_storage **result) {
    ptrdiff_t bytes;
    THMapAllocatorContext *context;
    void *data;
    TH_TRY(th_bytes_of(dtype, size > 0 ? size : 0, &bytes));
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
