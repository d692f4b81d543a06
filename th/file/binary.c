/* Numbers as bytes, in either order, with longs of 4 or 8. */
#include "file/stream.h"

enum { BLOCK = 1024 };

static void reverse_each(char *data, size_t size, size_t n) {
    for (char *item = data; item < data + size * n; item += size) {
        for (size_t i = 0; i < size / 2; i++) {
            char first = item[i];
            item[i] = item[size - 1 - i];
            item[size - 1 - i] = first;
        }
    }
}

static size_t read_as_stored(th_stream *stream, void *data, size_t size, size_t n) {
    size_t done = stream->medium->read(stream, data, size, n);
    if (stream->swaps_bytes)
        reverse_each(data, size, done);
    return done;
}

size_t th_read_binary(th_stream *stream, wick_dtype dtype, void *data, size_t n) {
    if (dtype != WICK_I64 || !stream->short_longs)
        return read_as_stored(stream, data, th_element_size(dtype), n);
    for (size_t done = 0;;) {
        int32_t stored[BLOCK];
        size_t wanted = THMin(n - done, BLOCK),
               got = read_as_stored(stream, stored, sizeof *stored, wanted);
        for (size_t i = 0; i < got; i++)
            ((long *)data)[done++] = stored[i];
        if (done == n || got < wanted)
            return done;
    }
}

size_t th_write_binary(th_stream *stream, wick_dtype dtype, const void *data, size_t n,
                       const char **why) {
    bool narrows = dtype == WICK_I64 && stream->short_longs;
    size_t size = narrows ? sizeof(int32_t) : th_element_size(dtype);
    if (!narrows && !stream->swaps_bytes)
        return stream->medium->write(stream, data, size, n);
    const long *longs = data;
    for (size_t i = 0; narrows && i < n; i++) {
        if (longs[i] < INT32_MIN || longs[i] > INT32_MAX) {
            *why = "a value does not fit the file's long size of 4";
            return 0;
        }
    }
    for (size_t done = 0;;) {
        int32_t stored[2 * BLOCK];
        size_t wanted = THMin(n - done, BLOCK);
        for (size_t i = 0; narrows && i < wanted; i++)
            stored[i] = (int32_t)longs[done + i];
        if (!narrows)
            memcpy(stored, (const char *)data + done * size, wanted * size);
        if (stream->swaps_bytes)
            reverse_each((char *)stored, size, wanted);
        size_t put = stream->medium->write(stream, stored, size, wanted);
        done += put;
        if (done == n || put < wanted)
            return done;
    }
}
