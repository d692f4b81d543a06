/* Files and pipes, through stdio. */
#include "file/stream.h"

#include "legacy/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    th_stream stream;
    FILE *handle;
    bool is_pipe, writing;
    char name[];
} disk_file;

/* C asks for a flush between writing and reading, and a seek the other way. False if bytes were
 * lost in the flush. */
static bool turn_to(th_stream *stream, bool writing) {
    disk_file *self = (disk_file *)stream;
    if (self->writing == writing)
        return true;
    self->writing = writing;
    if (writing && stream->file.isReadable)
        fseek(self->handle, 0, SEEK_CUR);
    return writing || fflush(self->handle) == 0;
}

static FILE *handle_of(th_stream *stream) {
    return ((disk_file *)stream)->handle;
}

static size_t disk_read(th_stream *stream, void *data, size_t size, size_t n) {
    size_t done = turn_to(stream, false) ? fread(data, size, n, handle_of(stream)) : 0;
    if (done == n || (feof(handle_of(stream)) && !ferror(handle_of(stream))))
        errno = 0;
    return done;
}

static size_t disk_write(th_stream *stream, const void *data, size_t size, size_t n) {
    return turn_to(stream, true) ? fwrite(data, size, n, handle_of(stream)) : 0;
}

static int disk_take(th_stream *stream) {
    int byte = turn_to(stream, false) ? getc(handle_of(stream)) : EOF;
    if (byte == EOF && feof(handle_of(stream)) && !ferror(handle_of(stream)))
        errno = 0;
    return byte;
}

static void disk_put_back(th_stream *stream, int byte) {
    ungetc(byte, handle_of(stream));
}

static bool disk_flush(th_stream *stream) {
    return fflush(handle_of(stream)) == 0;
}

static bool disk_seek(th_stream *stream, long position, int whence) {
    return fseek(handle_of(stream), position, whence) == 0;
}

static long disk_tell(th_stream *stream) {
    return ftell(handle_of(stream));
}

static bool disk_close(th_stream *stream) {
    disk_file *self = (disk_file *)stream;
    if (!self->is_pipe)
        return fclose(self->handle) == 0 || !stream->file.isWritable;
    /* How the command ended is its own affair, but it must have been given everything. */
    bool flushed = !stream->file.isWritable || disk_flush(stream);
    pclose(self->handle);
    return flushed;
}

static const th_medium disk = {disk_read,  disk_write, disk_take, disk_put_back,
                               disk_flush, disk_seek,  disk_tell, disk_close};

/* "rw" creates a missing file and keeps an existing one, which no mode of fopen does. */
static FILE *open_for_both(const char *name) {
    int fd = open(name, O_RDWR | O_CREAT, 0666);
    FILE *handle = fd < 0 ? NULL : fdopen(fd, "r+");
    if (fd >= 0 && !handle)
        close(fd);
    return handle;
}

static th_status open_file(const char *name, const char *mode, int quiet, bool is_pipe,
                           disk_file **result) {
    th_stream stream;
    disk_file *self;
    size_t bytes = strlen(name) + 1;
    TH_TRY(th_stream_start(&stream, &disk, mode, !is_pipe));
    TH_TRY(th_allocate(&self, (ptrdiff_t)(sizeof *self + bytes)));
    stream.file.isQuiet = quiet;
    *self = (disk_file){stream,
                        is_pipe   ? popen(name, mode)
                        : mode[1] ? open_for_both(name)
                                  : fopen(name, mode),
                        is_pipe, false};
    if (!self->handle) {
        th_status status =
            quiet ? TH_OK : th_fail(TH_PLAIN, "cannot open <%s> in mode %s: %m", name, mode);
        th_release(self);
        return status;
    }
    memcpy(self->name, name, bytes);
    *result = self;
    return TH_OK;
}

THFile *THDiskFile_new(const char *name, const char *mode, int quiet) {
    disk_file *self = NULL;
    th_check(open_file(name, mode, quiet, false, &self));
    return (THFile *)self;
}

THFile *THPipeFile_new(const char *command, const char *mode, int quiet) {
    disk_file *self = NULL;
    th_check(open_file(command, mode, quiet, true, &self));
    return (THFile *)self;
}

const char *THDiskFile_name(THFile *file) {
    return ((disk_file *)file)->name;
}

int THDiskFile_isLittleEndianCPU(void) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
}

int THDiskFile_isBigEndianCPU(void) {
    return !THDiskFile_isLittleEndianCPU();
}

static th_status set_byte_order(THFile *file, bool native) {
    TH_TRY(th_require_open((th_stream *)file));
    ((th_stream *)file)->swaps_bytes = !native;
    return TH_OK;
}

void THDiskFile_nativeEndianEncoding(THFile *file) {
    th_check(set_byte_order(file, true));
}

void THDiskFile_littleEndianEncoding(THFile *file) {
    th_check(set_byte_order(file, THDiskFile_isLittleEndianCPU()));
}

void THDiskFile_bigEndianEncoding(THFile *file) {
    th_check(set_byte_order(file, THDiskFile_isBigEndianCPU()));
}

void THDiskFile_longSize(THFile *file, int size) {
    th_check(th_set_long_size((th_stream *)file, size));
}

static th_status stop_buffering(th_stream *stream) {
    TH_TRY(th_require_open(stream));
    TH_REQUIRE(stream->medium == &disk, 1, "not a disk file");
    TH_REQUIRE(setvbuf(handle_of(stream), NULL, _IONBF, 0) == 0, TH_PLAIN,
               "cannot disable the file's buffer: %m");
    return TH_OK;
}

void THDiskFile_noBuffer(THFile *file) {
    th_check(stop_buffering((th_stream *)file));
}
