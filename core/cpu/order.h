/* The stable order of unsigned keys, on which sorting and selection are built. */
#ifndef WK_ORDER_H
#define WK_ORDER_H

#include "cpu.h"

/* Three arrays of n words. The last is touched only if the keys differ in too many bits. */
typedef struct {
    uint64_t *keys, *spare, *reserve;
} wk_order_space;

/* Returns an array in the space, which at each rank from `first` up to `last` holds the position of
 * the key of that rank. It overwrites the keys. Its time is linear in n. */
const int64_t *wk_order(const wk_order_space *space, int64_t n, int key_bits, int64_t first,
                        int64_t last);

/* The position of the element of rank `k` in a whole view. It takes no memory, but several passes.
 */
int64_t wk_select(const wick_view *x, int64_t k);

#endif
