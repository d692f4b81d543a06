/* The table of inner loops. The files in loops/ fill it, once for each instruction set. */
#ifndef WK_LOOPS_H
#define WK_LOOPS_H

#include "matrices.h"

/* Room for `bytes` of any dtype, aligned for vectors. */
#define WK_BUFFER(name, bytes) _Alignas(64) char name[bytes]

/* Map loops see only dense runs, and `out` is either an input or apart from them all. The driver
 * gathers other layouts into buffers, so a result cannot depend on layout. */
typedef void wk_map_loop(int64_t n, void *out, const void *a, const void *b, const void *c,
                         const wk_element *scalar);
typedef void wk_convert_loop(int64_t n, void *out, const void *in);

/* What a fold accumulates, where v is x - center, or x - y for two inputs. */
typedef enum {
    WK_FOLD_SUM,        /* x, or x * y */
    WK_FOLD_NONZERO,    /* x != 0, or x != y */
    WK_FOLD_SQUARES,    /* v * v */
    WK_FOLD_MAGNITUDES, /* |v| */
    WK_FOLD_POWERS,     /* (|v| / scale) to the power */
    WK_FOLD_SCALED_SUM, /* x / scale */
    WK_FOLD_PRODUCT,
    WK_FOLD_MAX, /* the extremes give NaN if they meet one */
    WK_FOLD_MIN,
    WK_FOLD_MAX_MAGNITUDE,
    WK_FOLD_MIN_MAGNITUDE,
    WK_FOLDS
} wk_fold;

typedef struct {
    double center, scale, power;
} wk_fold_terms;

enum {
    WK_FOLD_RUN = 4096,   /* the longest run that one call folds */
    WK_FOLD_ROWS = 128,   /* the most rows that one call folds across */
    WK_WIDEST = 1024,     /* the most slices that a loop takes side by side */
    WK_NETWORK_MAX = 1024 /* the most keys that the sorting network takes */
};

/* Accumulators are in `f64` for floating dtypes and in `i64` for the others. */
typedef wk_element wk_fold_loop(int64_t n, const void *x, const void *y,
                                const wk_fold_terms *terms);

/* Folds each of `width` dense columns over `rows` rows. */
typedef void wk_fold_across_loop(wk_element *total, int64_t width, int64_t rows, const char *x,
                                 int64_t pitch, const wk_element *center);

/* A run of elements, each with an index that moves it by `jump` bytes a unit in the indexed
 * operand. */
typedef struct {
    char *dense, *indexed;
    const char *index;
    int64_t dense_step, indexed_step, index_step, jump, base, count;
} wk_index_run;

/* c = beta * c + alpha * a * b, for m x k `a` and k x n `b`. */
typedef struct {
    wk_plane c, a, b;
    int64_t m, n, k;
    wk_element alpha, beta;
} wk_product;

typedef struct {
    wk_map_loop *map[WICK_OP_COUNT];
    /* For an op that can divide by zero: whether it would, given its last two inputs. */
    bool (*undefined[WICK_OP_COUNT])(int64_t n, const void *a, const void *b);
    wk_convert_loop *convert_to[WICK_DTYPE_COUNT];

    wk_fold_loop *fold[WK_FOLDS], *fold_pairs[WK_FOLDS];
    wk_fold_across_loop *fold_across[WK_FOLDS];
    /* The first greatest ([1]) or least ([0]) of each column, over fewer than 2^31 rows. */
    void (*extreme_across[2])(wk_element *value, wk_element *row, int64_t width, int64_t rows,
                              const char *x, int64_t pitch);
    /* The first position of an accumulator's value, or of a NaN if it is one; n if there is none.
     */
    int64_t (*find)(int64_t n, const void *x, wk_element value);
    /* Running sums ([0]) or products ([1]) down the columns. */
    void (*scan[2])(wk_plane out, wk_plane x, int64_t width, int64_t rows);
    void (*histogram)(int64_t *counts, int64_t bins, int64_t n, const void *x, double low,
                      double high);
    /* Unsigned keys in the order of the elements, with -0 as 0 and NaN on top; xor `flip`. */
    void (*keys)(int64_t n, uint64_t *keys, const void *x, uint64_t flip);

    void (*product)(const wk_product *task);
    /* out += factor * x */
    void (*accumulate)(wk_plane out, wk_plane x, int64_t width, int64_t rows, const void *factor);
    void (*scatter_add)(const wk_index_run *run);

    /* These only move elements, so dtypes of one size share them. */
    struct wk_movers {
        void (*move)(wk_plane out, wk_plane in, int64_t width, int64_t rows);
        void (*gather)(const wk_index_run *run);
        void (*scatter)(const wk_index_run *run);
        /* Both return the number of set mask bytes. `packed` needs room for 8 elements more. */
        int64_t (*pack)(int64_t n, void *packed, const void *x, const uint8_t *mask);
        int64_t (*unpack)(int64_t n, void *x, const void *packed, const uint8_t *mask);
    } moves;
} wk_typed_loops;

typedef struct {
    const char *isa;
    /* bool has the loops of u8. f16 has only movers and conversions, and computes as f32. */
    wk_typed_loops of[WICK_DTYPE_COUNT];

    bool (*any_out_of_range)(int64_t n, const int64_t *index, int64_t base, int64_t size);
    /* The least and the greatest key. */
    void (*key_range)(int64_t n, const uint64_t *keys, uint64_t *least, uint64_t *greatest);
    /* The positions of up to WK_NETWORK_MAX keys, in stable ascending order. */
    void (*order_keys)(int n, uint16_t *order, const uint64_t *keys, uint64_t least,
                       uint64_t greatest);
    /* The next n words of the stream. */
    void (*random_words)(wick_generator *generator, int64_t n, uint32_t *words);
    /* Each word as a fraction u of 2^32, then u * span + low, held between `least` and `greatest`.
     */
    void (*uniform)(int64_t n, double *out, const uint32_t *words, double low, double span,
                    double least, double greatest);
    void (*at_most)(int64_t n, uint8_t *out, const uint32_t *words, uint32_t limit);
} wk_loop_table;

/* Filled when the library loads. */
extern WK_HIDDEN wk_loop_table wk_loops;

#define WK_LOOP_FILES(X, isa) \
    X(convert, isa) \
    X(fold, isa) \
    X(index, isa) \
    X(map, isa) \
    X(move, isa) X(product, isa) X(random, isa) X(scan, isa) X(sort, isa) X(vector_math, isa)

#define WK_DECLARE_INSTALLER(file, isa) void wk_install_##file##_##isa(wk_loop_table *table);
WK_LOOP_FILES(WK_DECLARE_INSTALLER, baseline)
WK_LOOP_FILES(WK_DECLARE_INSTALLER, avx2)
WK_LOOP_FILES(WK_DECLARE_INSTALLER, avx512)

#endif
