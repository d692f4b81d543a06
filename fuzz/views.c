/* Any sequence of view and resize calls on tensors that share storages. Each tensor stays valid, a
 * failed call changes no shape, and a copy between any two moves what plain arithmetic says. */
#include "input.h"
#include "validity.h"

enum { TENSORS = 3, LISTED = 5, MOST_COPIED = 3000, MOST_RANK = 64 };

static long number(input *self) {
    static const long awkward[] = {-1,       -2,       64,       100,      1000,         70000,
                                   INT_MAX,  INT_MIN,  1L << 31, 1L << 32, 1L << 61,     1L << 62,
                                   LONG_MAX, LONG_MIN, -1,       -1,       LONG_MAX / 3, -1};
    int choice = choose(self, 64);
    return choice < 46 ? choice % 7 : awkward[choice - 46];
}

static THLongStorage *list(input *self, int count) {
    THLongStorage *made = THLongStorage_newWithSize(count);
    for (int i = 0; i < count; i++)
        made->data[i] = number(self);
    return made;
}

static THIntTensor *call_with_lists(input *self, THIntTensor *out, THIntTensor *x) {
    THLongStorage *size = list(self, choose(self, LISTED)), *listed = list(self, (int)size->size);
    THLongStorage *stride = choose(self, 2) ? listed : NULL;
    THIntTensor *made = NULL;
    int call = choose(self, 5);
    if (call == 0)
        THIntTensor_resize(out, size, stride);
    else if (call == 1)
        THIntTensor_setStorage(out, x->storage, number(self), size, stride);
    else if (call == 2)
        THIntTensor_expand(out, x, size);
    else
        made = call == 3 ? THIntTensor_newView(x, size) : THIntTensor_newWithSize(size, stride);
    THLongStorage_free(size);
    THLongStorage_free(listed);
    return made;
}

/* Returns the tensor that takes the place of `out`, if the call makes one. */
static THIntTensor *call_any(input *self, THIntTensor *out, THIntTensor *x) {
    int call = choose(self, 16);
    if (call > 8)
        return call_with_lists(self, out, x);
    int dim = (int)number(self);
    long a = number(self), b = number(self);
    if (call == 0)
        THIntTensor_narrow(out, x, dim, a, b);
    else if (call == 1)
        THIntTensor_select(out, x, dim, a);
    else if (call == 2)
        THIntTensor_transpose(out, x, dim, (int)a);
    else if (call == 3)
        THIntTensor_unfold(out, x, dim, a, b);
    else if (call == 4)
        THIntTensor_squeeze(out, x);
    else if (call == 5)
        THIntTensor_squeeze1d(out, x, dim);
    else if (call == 6)
        THIntTensor_unsqueeze1d(out, x, dim);
    else
        (call == 7 ? THIntTensor_set : THIntTensor_resizeAs)(out, x);
    return NULL;
}

static int *element_at(const THIntTensor *x, long position) {
    long offset = x->storageOffset;
    for (int d = x->nDimension - 1; d >= 0; position /= x->size[d--])
        offset += position % x->size[d] * x->stride[d];
    return x->storage->data + offset;
}

static void require_right_copy(THIntTensor *out, THIntTensor *x) {
    long count = THIntTensor_nElement(x), sum = 0;
    if (count == 0 || count > MOST_COPIED || count != THIntTensor_nElement(out))
        return;
    static int source[MOST_COPIED], copied[MOST_COPIED];
    for (long i = 0; i < count; i++)
        *element_at(x, i) = (int)i;
    for (long i = 0; i < count; i++)
        sum += source[i] = *element_at(x, i);
    REQUIRE(THIntTensor_sumall(x) == sum);
    THIntTensor_copy(out, x);
    for (long i = 0; i < count; i++)
        copied[i] = *element_at(out, i);
    for (long i = 0; i < count; i++)
        *element_at(out, i) = source[i];
    for (long i = 0; i < count; i++)
        REQUIRE(copied[i] == *element_at(out, i));
}

static bool is_unchanged(const THIntTensor *x, const THIntTensor *before) {
    return x->nDimension == 0 ? before->nDimension == 0 : THIntTensor_isSetTo(x, before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input choices = {data, data + size};
    THIntTensor *tensor[TENSORS] = {THIntTensor_new(), THIntTensor_newWithSize2d(4, 6),
                                    THIntTensor_newWithSize1d(24)};
    for (int step = 0; step < MOST_RANK && choices.next < choices.end; step++) {
        THIntTensor **out = &tensor[choose(&choices, TENSORS)],
                    *x = tensor[choose(&choices, TENSORS)],
                    *before = THIntTensor_newWithTensor(*out);
        watch_for_failure();
        THIntTensor *made = call_any(&choices, *out, x);
        REQUIRE(!failed || (!made && is_unchanged(*out, before)));
        THIntTensor_free(before);
        if (made) {
            THIntTensor_free(*out);
            *out = made;
        }
        for (int i = 0; i < TENSORS; i++)
            REQUIRE(fits_its_storage((THByteTensor *)tensor[i]));
        for (int i = 0; i < TENSORS; i++)
            require_right_copy(tensor[i], *out);
    }
    for (int i = 0; i < TENSORS; i++)
        THIntTensor_free(tensor[i]);
    return 0;
}
