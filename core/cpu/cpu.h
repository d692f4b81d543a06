/* The CPU backend's drivers, and what they share. */
#ifndef WK_CPU_H
#define WK_CPU_H

#include "iterator.h"
#include "loops.h"
#include "parallel.h"
#include "scratch.h"

wick_driver wk_cpu_map, wk_cpu_reduce, wk_cpu_scan, wk_cpu_histogram, wk_cpu_sort, wk_cpu_index,
    wk_cpu_mask, wk_cpu_sequence, wk_cpu_triangle, wk_cpu_product, wk_cpu_convolution,
    wk_cpu_linalg, wk_cpu_random, wk_cpu_sample;

wick_status wk_cpu_copy(const wick_context *context, const wick_view *out, const wick_view *source);

static inline wk_plane wk_row(const void *data, int64_t step) {
    return (wk_plane){(char *)data, step, 0};
}

/* A cursor that reads or writes one view in row-major order, as dense runs. */
typedef struct {
    wk_cursor cursor;
    wick_dtype dtype;
} wk_stream;

static inline void wk_stream_seek(wk_stream *stream, const wk_nest *walk, wick_dtype dtype,
                                  int64_t position) {
    wk_cursor_seek(&stream->cursor, walk, position);
    stream->dtype = dtype;
}

/* The next n elements: in place if they are dense there, or else gathered into `buffer`. */
void *wk_stream_read(wk_stream *stream, int64_t n, void *buffer);

/* Writes the next n elements, converting them from `dtype`. */
void wk_stream_write(wk_stream *stream, int64_t n, const void *values, wick_dtype dtype);

/* Writes n values of dtype `from` to elements of dtype `to` that lie `step` bytes apart. */
void wk_store(char *out, int64_t step, wick_dtype to, int64_t n, const void *values,
              wick_dtype from);

#endif
