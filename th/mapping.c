/* The allocators that map files and shared memory. */
#include "mapping.h"

#include "legacy/memory.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WRITES_THROUGH = TH_ALLOCATOR_MAPPED_SHARED | TH_ALLOCATOR_MAPPED_SHAREDMEM,
    /* A counted mapping starts with the number of its users, in a cache line of its own. */
    HEADER_BYTES = 64
};

struct THMapAllocatorContext_ {
    int flags, fd;
    ptrdiff_t size;
    bool named;
    char filename[];
};

th_status th_mapping_new(const char *filename, int fd, int flags, THMapAllocatorContext **result) {
    TH_REQUIRE(!(flags & TH_ALLOCATOR_MAPPED_EXCLUSIVE) || (flags & WRITES_THROUGH), TH_PLAIN,
               "an exclusive mapping must be shared");
    const char *name = filename ? filename : "filename not specified";
    size_t bytes = strlen(name) + 1;
    TH_TRY(th_allocate(result, (ptrdiff_t)(sizeof **result + bytes)));
    **result = (THMapAllocatorContext){.flags = flags, .fd = fd, .named = filename != NULL};
    memcpy((*result)->filename, name, bytes);
    return TH_OK;
}

THMapAllocatorContext *THMapAllocatorContext_newWithFd(const char *filename, int fd, int flags) {
    THMapAllocatorContext *context = NULL;
    th_check(th_mapping_new(filename, fd, flags, &context));
    return context;
}

THMapAllocatorContext *THMapAllocatorContext_new(const char *filename, int flags) {
    return THMapAllocatorContext_newWithFd(filename, -1, flags);
}

char *THMapAllocatorContext_filename(THMapAllocatorContext *context) {
    return context->filename;
}

int THMapAllocatorContext_fd(THMapAllocatorContext *context) {
    return context->fd;
}

ptrdiff_t THMapAllocatorContext_size(THMapAllocatorContext *context) {
    return context->size;
}

void THMapAllocatorContext_free(THMapAllocatorContext *context) {
    th_release(context);
}

static th_status open_file(const THMapAllocatorContext *context, int *fd) {
    int flags = context->flags, mode = O_RDONLY;
    if (flags & TH_ALLOCATOR_MAPPED_FROMFD) {
        *fd = context->fd;
        return TH_OK;
    }
    TH_REQUIRE(context->named, TH_PLAIN, "a mapping needs a file name or a descriptor");
    if (flags & WRITES_THROUGH)
        mode = O_RDWR | (flags & TH_ALLOCATOR_MAPPED_NOCREATE ? 0 : O_CREAT) |
               (flags & TH_ALLOCATOR_MAPPED_EXCLUSIVE ? O_EXCL : 0);
    *fd = (flags & WRITES_THROUGH) == TH_ALLOCATOR_MAPPED_SHAREDMEM
              ? shm_open(context->filename, mode, 0600)
              : open(context->filename, mode, 0600);
    TH_REQUIRE(*fd >= 0, TH_PLAIN, "unable to open <%s> in %s mode: %m", context->filename,
               flags & WRITES_THROUGH ? "read-write" : "read-only");
    return TH_OK;
}

static th_status map_file(THMapAllocatorContext *context, int fd, ptrdiff_t bytes, void **data) {
    const char *name = context->filename;
    struct stat file;
    TH_REQUIRE(fstat(fd, &file) == 0, TH_PLAIN, "unable to find the size of <%s>: %m", name);
    if (bytes > file.st_size) {
        TH_REQUIRE(context->flags & WRITES_THROUGH, TH_PLAIN,
                   "<%s> has %td bytes, which is smaller than the required mapping size %td", name,
                   (ptrdiff_t)file.st_size, bytes);
        TH_REQUIRE(ftruncate(fd, bytes) == 0, TH_PLAIN, "unable to extend <%s> to %td bytes: %m",
                   name, bytes);
    }
    context->size = bytes > 0 ? bytes : file.st_size;
    TH_REQUIRE(context->size > 0, TH_PLAIN, "unable to map <%s>: it is empty", name);
    *data = mmap(NULL, (size_t)context->size, PROT_READ | PROT_WRITE,
                 context->flags & WRITES_THROUGH ? MAP_SHARED : MAP_PRIVATE, fd, 0);
    TH_REQUIRE(*data != MAP_FAILED, TH_PLAIN, "unable to map %td bytes of <%s>: %m", context->size,
               name);
    return TH_OK;
}

static int remove_name(const THMapAllocatorContext *context) {
    return context->flags & TH_ALLOCATOR_MAPPED_SHAREDMEM ? shm_unlink(context->filename)
                                                          : unlink(context->filename);
}

th_status th_mapping_open(THMapAllocatorContext *context, ptrdiff_t bytes, void **data) {
    int fd;
    TH_TRY(open_file(context, &fd));
    th_status status = map_file(context, fd, bytes, data);
    if (status == TH_OK && (context->flags & TH_ALLOCATOR_MAPPED_UNLINK) &&
        remove_name(context) != 0) {
        status = th_fail(TH_PLAIN, "could not unlink <%s>: %m", context->filename);
        munmap(*data, (size_t)context->size);
    }
    bool keeps = status == TH_OK && (context->flags & TH_ALLOCATOR_MAPPED_KEEPFD);
    if (!keeps)
        close(fd);
    context->fd = keeps ? fd : -1;
    return status;
}

static void *map_malloc(void *context, ptrdiff_t size) {
    void *data = NULL;
    if (th_mapping_open(context, size, &data) == TH_OK)
        return data;
    th_raise();
    return NULL;
}

static void *map_realloc(void *context, void *data, ptrdiff_t size) {
    (void)context, (void)data, (void)size;
    th_check(th_fail(TH_PLAIN, "cannot resize mapped memory"));
    return NULL;
}

static void unmap(THMapAllocatorContext *context, void *start, bool removes_name) {
    if (context->fd >= 0)
        close(context->fd);
    munmap(start, (size_t)context->size);
    /* Another user of the same memory may have removed the name first, which is as good. */
    if (removes_name)
        remove_name(context);
    th_release(context);
}

static void map_free(void *opaque, void *data) {
    THMapAllocatorContext *context = opaque;
    const int deciding =
        TH_ALLOCATOR_MAPPED_SHAREDMEM | TH_ALLOCATOR_MAPPED_FROMFD | TH_ALLOCATOR_MAPPED_UNLINK;
    if (data)
        unmap(context, data, (context->flags & deciding) == TH_ALLOCATOR_MAPPED_SHAREDMEM);
}

THAllocator THMapAllocator = {map_malloc, map_realloc, map_free};

static atomic_int *users_of(void *data) {
    return (atomic_int *)((char *)data - HEADER_BYTES);
}

static th_status open_counted(THMapAllocatorContext *context, ptrdiff_t size, void **start) {
    const int excluded =
        TH_ALLOCATOR_MAPPED_FROMFD | TH_ALLOCATOR_MAPPED_KEEPFD | TH_ALLOCATOR_MAPPED_UNLINK;
    TH_REQUIRE(
        (context->flags & (excluded | TH_ALLOCATOR_MAPPED_SHAREDMEM)) ==
            TH_ALLOCATOR_MAPPED_SHAREDMEM,
        TH_PLAIN,
        "a counted mapping needs the flag SHAREDMEM, and allows none of FROMFD, KEEPFD and UNLINK");
    TH_REQUIRE(size >= 0 && size <= PTRDIFF_MAX - HEADER_BYTES, TH_PLAIN, "invalid memory size %td",
               size);
    return th_mapping_open(context, size + HEADER_BYTES, start);
}

static void *counted_malloc(void *context, ptrdiff_t size) {
    void *start = NULL;
    if (open_counted(context, size, &start) != TH_OK) {
        th_raise();
        return NULL;
    }
    /* New shared memory holds zeros, so the first user counts like any other. */
    void *data = (char *)start + HEADER_BYTES;
    THRefcountedMapAllocator_incref(context, data);
    return data;
}

static void counted_free(void *context, void *data) {
    if (data)
        unmap(context, users_of(data), THRefcountedMapAllocator_decref(context, data));
}

void THRefcountedMapAllocator_incref(THMapAllocatorContext *context, void *data) {
    (void)context;
    atomic_fetch_add(users_of(data), 1);
}

int THRefcountedMapAllocator_decref(THMapAllocatorContext *context, void *data) {
    (void)context;
    return atomic_fetch_sub(users_of(data), 1) == 1;
}

THAllocator THRefcountedMapAllocator = {counted_malloc, map_realloc, counted_free};
