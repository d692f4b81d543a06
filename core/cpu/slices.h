/* Folding slices of one or two inputs, on which the reductions are built. */
#ifndef WK_SLICES_H
#define WK_SLICES_H

#include "cpu.h"

/* What all slices of a call have in common. */
typedef struct {
    wick_dtype dtype;
    int inputs;
    int64_t length;
    bool dense;
    wk_nest walk[2]; /* of the first slice of each input; unset if `dense` */
} wk_slicing;

/* Slices along `dim`, or one slice of everything for WICK_WHOLE. `y` may be NULL. */
void wk_slice(wk_slicing *slicing, const wick_view *x, const wick_view *y, int dim);

/* Folds the slice that starts at `x` and `y`. The grouping of terms depends on its length alone. */
wk_element wk_fold_slice(const wk_slicing *slicing, const char *x, const char *y, wk_fold fold,
                         const wk_fold_terms *terms);

/* Folds `width` slices that lie side by side as the dense columns of `x`. `center` may be NULL. */
void wk_fold_columns(const wk_slicing *slicing, wk_plane x, int64_t width, wk_fold fold,
                     const wk_element *center, wk_element *total);

/* The first position of a value in a slice that holds it. */
int64_t wk_find_in_slice(const wk_slicing *slicing, const char *x, wk_element value);

#endif
