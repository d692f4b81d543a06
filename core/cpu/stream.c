/* Reading and writing a strided view as dense runs. */
#include "cpu.h"

/* Moves n elements between the stream and dense memory, several short rows at a time. */
static void transfer(wk_stream *stream, int64_t n, char *dense, bool writing) {
    wk_cursor *cursor = &stream->cursor;
    const wk_nest *walk = cursor->nest;
    int64_t size = wick_dtype_size(stream->dtype);
    while (n > 0) {
        int64_t width = wk_min(n, wk_cursor_run(cursor)), rows = 1;
        if (cursor->index[0] == 0 && n >= 2 * width)
            rows = wk_min(n / width, walk->shape[1] - cursor->index[1]);
        wk_plane strided = {cursor->data[0], walk->stride[0][0], walk->stride[1][0]};
        wk_plane packed = {dense, size, width * size};
        wk_loops.of[stream->dtype].moves.move(writing ? strided : packed,
                                              writing ? packed : strided, width, rows);
        wk_cursor_skip_rows(cursor, rows - 1);
        wk_cursor_advance(cursor, width);
        dense += width * rows * size;
        n -= width * rows;
    }
}

void *wk_stream_read(wk_stream *stream, int64_t n, void *buffer) {
    wk_cursor *cursor = &stream->cursor;
    if (n <= wk_cursor_run(cursor) &&
        cursor->nest->stride[0][0] == wick_dtype_size(stream->dtype)) {
        char *in_place = cursor->data[0];
        wk_cursor_advance(cursor, n);
        return in_place;
    }
    transfer(stream, n, buffer, false);
    return buffer;
}

enum { CONVERTED_AT_ONCE = 512 };

void wk_stream_write(wk_stream *stream, int64_t n, const void *values, wick_dtype dtype) {
    wk_cursor *cursor = &stream->cursor;
    if (dtype == stream->dtype) {
        transfer(stream, n, (char *)values, true);
        return;
    }
    for (int64_t done = 0, run; done < n; done += run) {
        run = wk_min(n - done, wk_cursor_run(cursor));
        wk_store(cursor->data[0], cursor->nest->stride[0][0], stream->dtype, run,
                 (const char *)values + done * wick_dtype_size(dtype), dtype);
        wk_cursor_advance(cursor, run);
    }
}

void wk_store(char *out, int64_t step, wick_dtype to, int64_t n, const void *values,
              wick_dtype from) {
    int64_t size = wick_dtype_size(to);
    wk_convert_loop *convert = wk_loops.of[from].convert_to[to];
    if (step == size || n == 1) {
        convert(n, out, values);
        return;
    }
    WK_BUFFER(converted, CONVERTED_AT_ONCE * sizeof(wk_element));
    for (int64_t done = 0; done < n; done += CONVERTED_AT_ONCE) {
        int64_t run = wk_min(n - done, CONVERTED_AT_ONCE);
        convert(run, converted, (const char *)values + done * wick_dtype_size(from));
        wk_loops.of[to].moves.move(wk_row(out + done * step, step), wk_row(converted, size), run,
                                   1);
    }
}
