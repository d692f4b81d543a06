/* Working with lists of sizes. Those that take a `reason` put a mismatch there instead of failing.
 */
#ifndef TH_LEGACY_SIZES_H
#define TH_LEGACY_SIZES_H

#include "legacy/resize.h"

/* Copies a list, with its one -1, if any, replaced so that the product is `count`. */
th_status th_infer_sizes(long *inferred, const th_storage *size, ptrdiff_t count);

/* Widens the trailing dimensions of `common` to take in another shape. */
bool th_broadcast_into(long *common, long rank, const long *size, long count, char *reason,
                       int room);

/* The sizes and strides with which a tensor repeats to fill `target`, where -1 keeps a size. */
bool th_expanded_geometry(long *sizes, long *strides, const long *size, const long *stride,
                          long count, const long *target, long rank, char *reason, int room);

th_status th_new_inferred(const th_storage *size, ptrdiff_t count, th_storage **result);
THDescBuff th_describe_list(const th_storage *size);

/* For these three, `result` is 0, or -1 for a mismatch. */
th_status th_common_size(th_storage *out, int count, long **sizes, const long *ranks, char *reason,
                         int room, int *result);
th_status th_common_size_of_two(th_storage *out, long *a, long a_rank, long *b, long b_rank,
                                char *reason, int room, int *result);
th_status th_new_expanded_geometry(const long *size, const long *stride, long count,
                                   const th_storage *target, long **sizes, long **strides,
                                   char *reason, int room, int *result);

#endif
