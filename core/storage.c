#include "internal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

struct wick_storage {
    atomic_long references;
    wick_device device;
    void *const *data;
    void (*release)(void *owner);
    void *owner;
    /* Set only for memory that the core allocated. */
    void *block;
    const wick_allocator *allocator;
};

wick_status wick_storage_wrap(wick_storage **storage, wick_device device, void *const *data,
                              void (*release)(void *owner), void *owner) {
    *storage = malloc(sizeof **storage);
    if (!*storage) {
        wick_fail(WICK_OUT_OF_MEMORY, WICK_NO_OPERAND, "not enough memory for a storage");
        return WICK_OUT_OF_MEMORY;
    }
    **storage = (wick_storage){
        .references = 1, .device = device, .data = data, .release = release, .owner = owner};
    return WICK_OK;
}

wick_status wick_storage_new(wick_storage **storage, wick_device device, size_t bytes) {
    const wick_backend *backend;
    *storage = NULL;
    WK_TRY(wk_backend_of(&backend, device));
    const wick_allocator *allocator = &backend->memory;
    void *block = allocator->allocate(allocator->state, device, NULL, bytes ? bytes : 1);
    if (!block)
        return wick_fail(WICK_OUT_OF_MEMORY, WICK_NO_OPERAND, "not enough memory for %zu bytes",
                         bytes);
    if (wick_storage_wrap(storage, device, NULL, NULL, NULL) != WICK_OK) {
        allocator->release(allocator->state, device, NULL, block);
        return WICK_OUT_OF_MEMORY;
    }
    (*storage)->block = block;
    (*storage)->allocator = allocator;
    (*storage)->data = &(*storage)->block;
    return WICK_OK;
}

void *wick_storage_data(const wick_storage *storage) {
    return *storage->data;
}

wick_device wick_storage_device(const wick_storage *storage) {
    return storage->device;
}

wick_storage *wick_storage_retain(wick_storage *storage) {
    atomic_fetch_add(&storage->references, 1);
    return storage;
}

void wick_storage_release(wick_storage *storage) {
    if (!storage || atomic_fetch_sub(&storage->references, 1) != 1)
        return;
    if (storage->allocator)
        storage->allocator->release(storage->allocator->state, storage->device, NULL,
                                    storage->block);
    if (storage->release)
        storage->release(storage->owner);
    free(storage);
}

void wick_advise_large_block(void *block, size_t bytes) {
    /* Huge pages cut the cost of first touching the block, and of strided access to it. */
    const size_t huge_page = (size_t)2 << 20;
    if (bytes < 2 * huge_page)
        return;
    size_t lead = -(uintptr_t)block % huge_page;
    madvise((char *)block + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
}
