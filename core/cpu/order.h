/* The stable order of unsigned keys, on which sorting and selection are built. */
#ifndef WK_ORDER_H
#define WK_ORDER_H

#include "cpu.h"

/* Four arrays of n items. */
typedef struct {
    uint64_t *keys, *spare_keys;
    int64_t *order, *spare_order;
} wk_order_space;

/* Sets order[r] to the position of the key of rank r, for the ranks from `first` up to `last`, and
 * overwrites the rest of the space. Its time is linear in n. */
void wk_order(const wk_order_space *space, int64_t n, int64_t first, int64_t last);

#endif
