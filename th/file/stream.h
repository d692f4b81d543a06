/* Disk, pipe and memory files are one implementation of THFile over three media of bytes. */
#ifndef TH_FILE_STREAM_H
#define TH_FILE_STREAM_H

#include "legacy/storage.h"

#include <THFilePrivate.h>

/* X(Name, dtype, C type). A file holds chars as they are, so their sign does not matter. */
#define TH_FILE_TYPES(X) \
    X(Byte, WICK_U8, unsigned char) \
    X(Char, WICK_U8, char) \
    X(Short, WICK_I16, short) \
    X(Int, WICK_I32, int) \
    X(Long, WICK_I64, long) \
    X(Float, WICK_F32, float) \
    X(Double, WICK_F64, double) \
    X(Half, WICK_F16, THHalf)

typedef struct th_stream th_stream;

/* Those that fall short, or return false, leave the cause in errno; 0 there is the end of the data.
 */
typedef struct {
    size_t (*read)(th_stream *stream, void *data, size_t size, size_t n);
    size_t (*write)(th_stream *stream, const void *data, size_t size, size_t n);
    /* The next byte or EOF, and the return of the bytes just taken, last first. */
    int (*take)(th_stream *stream);
    void (*put_back)(th_stream *stream, int byte);
    bool (*flush)(th_stream *stream);
    bool (*seek)(th_stream *stream, long position, int whence);
    long (*tell)(th_stream *stream); /* negative on failure */
    /* Releases the medium even if it fails. */
    bool (*close)(th_stream *stream);
} th_medium;

struct th_stream {
    struct THFile__ file;
    const th_medium *medium;
    bool open, swaps_bytes, short_longs;
};

/* Starts a stream in ASCII mode. `mode` is "r", "w" or, if `allows_both`, "rw". */
th_status th_stream_start(th_stream *stream, const th_medium *medium, const char *mode,
                          bool allows_both);

th_status th_require_open(const th_stream *stream);
th_status th_set_long_size(th_stream *stream, int size);

/* Each handles up to n numbers and returns how many it did. If fewer, `*why` may name the cause. */
size_t th_read_text(th_stream *stream, wick_dtype dtype, void *data, size_t n, const char **why);
size_t th_write_text(th_stream *stream, wick_dtype dtype, const void *data, size_t n);
size_t th_read_binary(th_stream *stream, wick_dtype dtype, void *data, size_t n);
size_t th_write_binary(th_stream *stream, wick_dtype dtype, const void *data, size_t n,
                       const char **why);

/* Skips the mark with which some editors start a UTF-8 file, if it comes next. */
void th_skip_byte_order_mark(th_stream *stream);

#endif
