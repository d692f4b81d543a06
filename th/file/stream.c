/* The table of a stream: state checks, and what a shortfall means in quiet and pedantic mode. */
#include "file/stream.h"

#include "legacy/memory.h"

#include <errno.h>

th_status th_require_open(const th_stream *stream) {
    TH_REQUIRE(stream->open, 1, "attempt to use a closed file");
    return TH_OK;
}

static th_status require_access(const th_stream *stream, bool writing) {
    TH_TRY(th_require_open(stream));
    TH_REQUIRE(writing ? stream->file.isWritable : stream->file.isReadable, 1, "attempt to %s file",
               writing ? "write in a read-only" : "read in a write-only");
    errno = 0;
    return TH_OK;
}

/* Raises a failed check, and tells the caller whether to go on. */
static bool allowed(th_status status) {
    th_check(status);
    return status == TH_OK;
}

/* Marks the file and, unless it is quiet, raises the error that was just recorded. */
static void report(THFile *file, th_status status) {
    file->hasError |= status != TH_OK;
    if (!file->isQuiet)
        th_check(status);
}

static size_t report_count(THFile *file, bool writing, size_t done, size_t wanted,
                           const char *why) {
    if (done == wanted)
        return done;
    why = why ? why : errno ? strerror(errno) : "the file ends there";
    report(file, th_fail(TH_PLAIN, "%s %zu blocks instead of %zu: %s",
                         writing ? "write error: wrote" : "read error: read", done, wanted, why));
    return done;
}

static size_t read_numbers(THFile *file, wick_dtype dtype, void *data, size_t n) {
    th_stream *stream = (th_stream *)file;
    const char *why = NULL;
    if (!allowed(require_access(stream, false)) || n == 0)
        return 0;
    size_t done = file->isBinary ? th_read_binary(stream, dtype, data, n)
                                 : th_read_text(stream, dtype, data, n, &why);
    return report_count(file, false, done, n, why);
}

static size_t write_numbers(THFile *file, wick_dtype dtype, const void *data, size_t n) {
    th_stream *stream = (th_stream *)file;
    const char *why = NULL;
    if (!allowed(require_access(stream, true)) || n == 0)
        return 0;
    size_t done = file->isBinary ? th_write_binary(stream, dtype, data, n, &why)
                                 : th_write_text(stream, dtype, data, n);
    return report_count(file, true, done, n, why);
}

#define TYPED_ENTRIES(Name, dtype, type) \
    static size_t read##Name(THFile *file, type *data, size_t n) { \
        return read_numbers(file, dtype, data, n); \
    } \
    static size_t write##Name(THFile *file, type *data, size_t n) { \
        return write_numbers(file, dtype, data, n); \
    }
TH_FILE_TYPES(TYPED_ENTRIES)

/* Reads the rest of the file, or of the line, into a block that the caller frees in any case. */
static th_status read_up_to(th_stream *stream, bool line, char **text, size_t *length,
                            bool *found) {
    if (line && !stream->file.isBinary)
        th_skip_byte_order_mark(stream);
    for (size_t room = 0;;) {
        if (*length == room)
            TH_TRY(th_reallocate(text, (ptrdiff_t)(room = 2 * room + 256)));
        errno = 0;
        int byte = line ? stream->medium->take(stream) : EOF;
        if (!line)
            *length += stream->medium->read(stream, *text + *length, 1, room - *length);
        else if (byte != EOF && byte != '\n')
            (*text)[(*length)++] = (char)byte;
        /* What came before a failure is not the whole line or file. */
        *found = byte == '\n' || (*length > 0 && errno == 0);
        if (byte == '\n' && !stream->file.isBinary && *length > 0 && (*text)[*length - 1] == '\r')
            --*length;
        if (line ? byte == EOF || byte == '\n' : *length < room)
            return TH_OK;
    }
}

static size_t read_string(THFile *file, const char *format, char **result) {
    th_stream *stream = (th_stream *)file;
    *result = NULL;
    if (!allowed(require_access(stream, false)))
        return 0;
    if (format[0] != '*' || (format[1] != 'a' && format[1] != 'l')) {
        th_check(th_fail(2, "format must be '*a' or '*l'"));
        return 0;
    }
    char *text = NULL;
    size_t length = 0;
    bool found = false;
    th_status status = read_up_to(stream, format[1] == 'l', &text, &length, &found);
    if (status == TH_OK && found) {
        *result = text;
        return length;
    }
    th_release(text);
    if (allowed(status))
        report_count(file, false, 0, 1, NULL);
    return 0;
}

static size_t write_string(THFile *file, const char *text, size_t size) {
    th_stream *stream = (th_stream *)file;
    if (!allowed(require_access(stream, true)) || size == 0)
        return 0;
    return report_count(file, true, stream->medium->write(stream, text, 1, size), size, NULL);
}

static int is_opened(THFile *file) {
    return ((th_stream *)file)->open;
}

static void synchronize(THFile *file) {
    th_stream *stream = (th_stream *)file;
    if (allowed(th_require_open(stream)) && file->isWritable && !stream->medium->flush(stream))
        report(file, th_fail(TH_PLAIN, "write error: unable to flush the file: %m"));
}

static void seek(THFile *file, size_t position) {
    th_stream *stream = (th_stream *)file;
    if (allowed(th_require_open(stream)) &&
        !stream->medium->seek(stream, position > LONG_MAX ? -1 : (long)position, SEEK_SET))
        report(file, th_fail(TH_PLAIN, "unable to seek to position %zu: %m", position));
}

static void seek_end(THFile *file) {
    th_stream *stream = (th_stream *)file;
    if (allowed(th_require_open(stream)) && !stream->medium->seek(stream, 0, SEEK_END))
        report(file, th_fail(TH_PLAIN, "unable to seek to the end of the file: %m"));
}

static size_t position(THFile *file) {
    th_stream *stream = (th_stream *)file;
    long found = allowed(th_require_open(stream)) ? stream->medium->tell(stream) : 0;
    if (found >= 0)
        return (size_t)found;
    report(file, th_fail(TH_PLAIN, "unable to find the position in the file: %m"));
    return 0;
}

static th_status shut(th_stream *stream) {
    stream->open = false;
    TH_REQUIRE(stream->medium->close(stream), TH_PLAIN,
               "write error: unable to finish the file: %m");
    return TH_OK;
}

static void close_file(THFile *file) {
    if (allowed(th_require_open((th_stream *)file)))
        report(file, shut((th_stream *)file));
}

static void free_file(THFile *file) {
    th_status status = is_opened(file) ? shut((th_stream *)file) : TH_OK;
    bool quiet = file->isQuiet;
    th_release(file);
    if (!quiet)
        th_check(status);
}

#define NAME_ENTRIES(Name, dtype, type) .read##Name = read##Name, .write##Name = write##Name,

static struct THFileVTable table = {
    TH_FILE_TYPES(NAME_ENTRIES).isOpened = is_opened,
    .readString = read_string,
    .writeString = write_string,
    .synchronize = synchronize,
    .seek = seek,
    .seekEnd = seek_end,
    .position = position,
    .close = close_file,
    .free = free_file,
};

th_status th_stream_start(th_stream *stream, const th_medium *medium, const char *mode,
                          bool allows_both) {
    bool both = allows_both && !strcmp(mode, "rw"), reads = both || !strcmp(mode, "r"),
         writes = both || !strcmp(mode, "w");
    TH_REQUIRE(reads || writes, 2, "file mode should be %s",
               allows_both ? "'r', 'w' or 'rw'" : "'r' or 'w'");
    *stream = (th_stream){
        {.vtable = &table, .isReadable = reads, .isWritable = writes, .isAutoSpacing = 1},
        medium,
        .open = true};
    return TH_OK;
}

th_status th_set_long_size(th_stream *stream, int size) {
    TH_TRY(th_require_open(stream));
    TH_REQUIRE(size == 0 || size == 4 || size == 8, 1, "invalid long size %d: it must be 0, 4 or 8",
               size);
    stream->short_longs = size == 4;
    return TH_OK;
}
