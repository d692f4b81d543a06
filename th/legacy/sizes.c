#include "legacy/sizes.h"

#include "legacy/memory.h"

THDescBuff _THSizeDesc(const long *size, const long ndim) {
    THDescBuff out;
    wick_shape_text shape = wick_describe_shape((int)THMin(ndim, INT_MAX), size);
    _Static_assert(sizeof out == sizeof shape, "one size");
    memcpy(&out, &shape, sizeof out);
    return out;
}

THDescBuff th_describe_list(const th_storage *size) {
    return _THSizeDesc((const long *)size->data, size->size);
}

th_status th_infer_sizes(long *inferred, const th_storage *size, ptrdiff_t count) {
    ptrdiff_t open = -1, known = size->size > 0;
    bool valid = true;
    for (ptrdiff_t d = 0; d < size->size; d++) {
        inferred[d] = ((const long *)size->data)[d];
        if (inferred[d] == -1) {
            TH_REQUIRE(open < 0, 1, "only one dimension can be inferred, not two as in %s",
                       th_describe_list(size).str);
            open = d;
        } else {
            valid =
                valid && inferred[d] >= 0 && !__builtin_mul_overflow(known, inferred[d], &known);
        }
    }
    TH_REQUIRE(valid && (open < 0 ? known == count : known > 0 && count % known == 0), 2,
               "size '%s' is invalid for input with %td elements", th_describe_list(size).str,
               count);
    if (open >= 0)
        inferred[open] = count / known;
    return TH_OK;
}

th_status th_new_inferred(const th_storage *size, ptrdiff_t count, th_storage **result) {
    int rank;
    TH_TRY(th_rank_of_list(size, &rank));
    long inferred[rank + 1];
    TH_TRY(th_infer_sizes(inferred, size, count));
    return th_storage_of(WICK_I64, rank, inferred, result);
}

static bool mismatch(char *reason, int room, long size, long other, long dim) {
    if (reason && room > 0)
        snprintf(reason, (size_t)room,
                 "size mismatch: %ld must match %ld at non-singleton dimension %ld", size, other,
                 dim);
    return false;
}

bool th_broadcast_into(long *common, long rank, const long *size, long count, char *reason,
                       int room) {
    for (long d = rank - 1, own = count - 1; own >= 0; d--, own--) {
        if (common[d] == 1)
            common[d] = size[own];
        else if (size[own] != 1 && size[own] != common[d])
            return mismatch(reason, room, common[d], size[own], d);
    }
    return true;
}

bool th_expanded_geometry(long *sizes, long *strides, const long *size, const long *stride,
                          long count, const long *target, long rank, char *reason, int room) {
    for (long d = rank - 1, own = count - 1; d >= 0; d--, own--) {
        sizes[d] = own >= 0 ? size[own] : 1;
        strides[d] = own >= 0 ? stride[own] : d + 1 < rank ? sizes[d + 1] * strides[d + 1] : 1;
        if (target[d] == sizes[d] || target[d] == -1)
            continue;
        if (sizes[d] != 1)
            return mismatch(reason, room, target[d], sizes[d], d);
        sizes[d] = target[d];
        strides[d] = 0;
    }
    return true;
}

th_status th_common_size(th_storage *out, int count, long **sizes, const long *ranks, char *reason,
                         int room, int *result) {
    TH_REQUIRE(count > 0, 2, "there are no shapes to combine");
    TH_REQUIRE(sizes, 1, "the shapes are missing");
    TH_REQUIRE(ranks, 1, "the ranks are missing");
    long rank = 0;
    for (int i = 0; i < count; i++) {
        TH_REQUIRE(sizes[i] && ranks[i] > 0, 1, "can't expand empty tensor %d", i);
        rank = THMax(rank, ranks[i]);
    }
    TH_TRY(th_allow_rank(rank, 1));
    long common[rank];
    for (long d = 0; d < rank; d++)
        common[d] = 1;
    *result = -1;
    for (int i = 0; i < count; i++)
        if (!th_broadcast_into(common, rank, sizes[i], ranks[i], reason, room))
            return TH_OK;
    *result = 0;
    TH_TRY(th_storage_resize(WICK_I64, out, rank));
    return th_storage_copy_array(WICK_I64, out, common);
}

th_status th_common_size_of_two(th_storage *out, long *a, long a_rank, long *b, long b_rank,
                                char *reason, int room, int *result) {
    TH_REQUIRE(b || !a, 2, "the second shape is missing");
    return th_common_size(out, 2, (long *[]){a, b}, (const long[]){a_rank, b_rank}, reason, room,
                          result);
}

th_status th_new_expanded_geometry(const long *size, const long *stride, long count,
                                   const th_storage *target, long **sizes, long **strides,
                                   char *reason, int room, int *result) {
    int rank;
    TH_TRY(th_rank_of_list(target, &rank));
    TH_REQUIRE(rank >= count, 4, "%d sizes are too few to expand %ld dimensions", rank, count);
    long *lists[2] = {NULL, NULL};
    th_status status = th_allocate(&lists[0], rank * (ptrdiff_t)sizeof(long));
    if (status == TH_OK)
        status = th_allocate(&lists[1], rank * (ptrdiff_t)sizeof(long));
    if (status != TH_OK || !th_expanded_geometry(lists[0], lists[1], size, stride, count,
                                                 (const long *)target->data, rank, reason, room)) {
        th_release(lists[0]);
        th_release(lists[1]);
        *result = -1;
        return status;
    }
    *sizes = lists[0];
    *strides = lists[1];
    *result = 0;
    return TH_OK;
}
