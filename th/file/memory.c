/* Files in a char storage, which holds the content, a NUL, and perhaps room to grow. */
#include "file/stream.h"

#include "legacy/memory.h"

#include <errno.h>

typedef struct {
    th_stream stream;
    th_storage *storage;
    size_t size, position;
} memory_file;

/* The client shares the storage, and may have shrunk it. */
static memory_file *current(th_stream *stream) {
    memory_file *self = (memory_file *)stream;
    self->size = THMin(self->size, (size_t)THMax(self->storage->size - 1, 0));
    self->position = THMin(self->position, self->size);
    return self;
}

static size_t memory_read(th_stream *stream, void *data, size_t size, size_t n) {
    memory_file *self = current(stream);
    n = THMin(n, (self->size - self->position) / size);
    if (n > 0)
        memmove(data, self->storage->data + self->position, n * size);
    self->position += n * size;
    return n;
}

static size_t memory_write(th_stream *stream, const void *data, size_t size, size_t n) {
    memory_file *self = current(stream);
    th_storage *storage = self->storage;
    size_t end = self->position + n * size, own_offset = (uintptr_t)data - (uintptr_t)storage->data;
    if (n > (PTRDIFF_MAX / 2 - self->position) / size) {
        errno = EFBIG;
        return 0;
    }
    if (end >= (size_t)storage->size) {
        bool own = own_offset < (size_t)storage->size;
        if (th_storage_resize(WICK_U8, storage,
                              (ptrdiff_t)THMax(end + 1, self->size + self->size / 2)) != TH_OK) {
            errno = storage->flag & TH_STORAGE_RESIZABLE ? ENOMEM : ENOSPC;
            return 0;
        }
        data = own ? storage->data + own_offset : data;
    }
    memmove(storage->data + self->position, data, n * size);
    self->position = end;
    if (end > self->size)
        storage->data[self->size = end] = '\0';
    return n;
}

static int memory_take(th_stream *stream) {
    memory_file *self = current(stream);
    return self->position < self->size ? (unsigned char)self->storage->data[self->position++] : EOF;
}

static void memory_put_back(th_stream *stream, int byte) {
    (void)byte;
    ((memory_file *)stream)->position--;
}

static bool memory_flush(th_stream *stream) {
    (void)stream;
    return true;
}

static bool memory_seek(th_stream *stream, long position, int whence) {
    memory_file *self = current(stream);
    if (position < 0 || (size_t)position > self->size) {
        errno = EINVAL;
        return false;
    }
    self->position = whence == SEEK_END ? self->size : (size_t)position;
    return true;
}

static long memory_tell(th_stream *stream) {
    return (long)current(stream)->position;
}

static th_status drop_spare_room(memory_file *self) {
    ptrdiff_t exact = (ptrdiff_t)current(&self->stream)->size + 1;
    return self->storage->size > exact ? th_storage_resize(WICK_U8, self->storage, exact) : TH_OK;
}

static bool memory_close(th_stream *stream) {
    memory_file *self = (memory_file *)stream;
    bool trimmed = THAtomicGet(&self->storage->refcount) == 1 || drop_spare_room(self) == TH_OK;
    th_storage_free(self->storage);
    return trimmed;
}

static const th_medium memory = {memory_read,  memory_write, memory_take, memory_put_back,
                                 memory_flush, memory_seek,  memory_tell, memory_close};

static th_status open_file(th_storage *storage, const char *mode, memory_file **result) {
    th_stream stream;
    TH_REQUIRE(!storage || (storage->size > 0 && storage->data[storage->size - 1] == '\0'), 1,
               "the CharStorage must be terminated by 0");
    TH_TRY(th_stream_start(&stream, &memory, mode, true));
    if (storage)
        th_storage_retain(storage);
    else
        TH_TRY(th_storage_of(WICK_U8, 1, "", &storage));
    if (th_allocate(result, sizeof **result) != TH_OK) {
        th_storage_free(storage);
        return TH_FAILED;
    }
    **result = (memory_file){stream, storage, (size_t)storage->size - 1, 0};
    return TH_OK;
}

THFile *THMemoryFile_newWithStorage(THCharStorage *storage, const char *mode) {
    memory_file *self = NULL;
    th_check(open_file((th_storage *)storage, mode, &self));
    return (THFile *)self;
}

THFile *THMemoryFile_new(const char *mode) {
    return THMemoryFile_newWithStorage(NULL, mode);
}

static th_status storage_of(memory_file *self, th_storage **storage) {
    TH_TRY(th_require_open(&self->stream));
    TH_REQUIRE(self->stream.medium == &memory, 1, "not a memory file");
    TH_TRY(drop_spare_room(self));
    *storage = self->storage;
    return TH_OK;
}

THCharStorage *THMemoryFile_storage(THFile *file) {
    th_storage *storage = NULL;
    th_check(storage_of((memory_file *)file, &storage));
    return (THCharStorage *)storage;
}

void THMemoryFile_longSize(THFile *file, int size) {
    th_check(th_set_long_size((th_stream *)file, size));
}
