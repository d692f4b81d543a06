/* The operands of test_like_th.c for one type, on the host and on the device. */

/* `out` and `other` start empty. a, b, c: 3 x 3, of which b is transposed. spd: positive definite.
 * unit: 3 x 3, and between 0 and 1 unless whole. batch: 2 x 3 x 3. */
#define EACH_TENSOR(X) \
    X(out) X(other) X(third) X(a) X(b) X(c) X(spd) X(unit) X(vector) X(batch) X(hyper)
#define OPERANDS(Tensor, Storage, Longs, Bytes, Ints) \
    struct { \
        Tensor *out, *other, *third, *a, *b, *c, *spd, *unit, *vector, *batch, *hyper; \
        Storage *storage; \
        Longs *indices, *rows, *grid; \
        Bytes *flags, *mask; \
        Ints *pivots; \
        THLongStorage *size; \
        THLongTensor *host_rows; \
        THByteTensor *host_mask; \
        double value; \
    }
static OPERANDS(HostTensor, HostStorage, THLongTensor, THByteTensor, THIntTensor) OWN(host);
static OPERANDS(THCTensor, THCStorage, THCudaLongTensor, THCudaByteTensor, THCudaIntTensor)
    OWN(device);

static HostReal OWN(host_number)(double value) {
    return (HostReal)value;
}

static real OWN(number)(double value) {
    return TO_REAL(value);
}

static double OWN(value_of)(real element) {
    return (double)FROM_REAL(element);
}

static HostTensor *OWN(filled)(int rank, long *size, int step, double scale) {
    HostTensor *made = HOST(new)();
    HOST(resizeNd)(made, rank, size, NULL);
    for (long i = 0; i < made->storage->size; i++)
        made->storage->data[i] = (HostReal)((double)(1 + (i * step + 2) % 7) * scale);
    return made;
}

static THCTensor *OWN(uploaded)(HostTensor *host) {
    THCTensor *made = THCTensor_(new)(state);
    THCTensor_(resizeNd)(state, made, host->nDimension, host->size, host->stride);
    TH_CONCAT_2(THCTensor_(copy), HostName)(state, made, host);
    return made;
}

/* Nothing is freed: each test is a process of its own. */
static void OWN(prepare)(void) {
    __auto_type h = &OWN(host);
    __auto_type d = &OWN(device);
    long square[] = {3, 3};
    *h = (__typeof__(*h)){.out = HOST(new)(),
                          .other = HOST(new)(),
                          .third = HOST(new)(),
                          .a = OWN(filled)(2, square, 3, 1),
                          .b = OWN(filled)(2, square, 2, 1),
                          .c = OWN(filled)(2, square, 5, 1),
                          .spd = OWN(filled)(2, square, 0, 0.5),
                          .unit = OWN(filled)(2, square, 4, INEXACT ? 0.125 : 0.5),
                          .vector = OWN(filled)(1, square, 1, 1),
                          .batch = OWN(filled)(3, (long[]){2, 3, 3}, 3, 1),
                          .hyper = OWN(filled)(4, (long[]){2, 1, 2, 3}, 1, 1),
                          .indices = THLongTensor_new(),
                          .rows = THLongTensor_newWithSize1d(3),
                          .grid = THLongTensor_newWithSize2d(3, 3),
                          .flags = THByteTensor_new(),
                          .mask = THByteTensor_newWithSize2d(3, 3),
                          .pivots = THIntTensor_new(),
                          .size = THLongStorage_newWithSize3(1, 3, 3)};
    HOST(transpose)(h->b, NULL, 0, 1);
    for (long i = 0; i < 9; i++) {
        h->spd->storage->data[i / 3 * 4] = (HostReal)(7 + i);
        h->batch->storage->data[i % 2 * 9 + i / 3 * 4] = (HostReal)(9 + i / 3 % 2);
        h->rows->storage->data[i % 3] = TH_INDEX_BASE + (i + 2) % 3;
        h->grid->storage->data[i] = TH_INDEX_BASE + (i + i / 3) % 3;
        h->mask->storage->data[i] = i % 3 != 1;
    }
    *d = (__typeof__(*d)){.indices = THCudaLongTensor_new(state),
                          .rows = THCudaLongTensor_newWithSize1d(state, 3),
                          .grid = THCudaLongTensor_newWithSize2d(state, 3, 3),
                          .flags = THCudaByteTensor_new(state),
                          .mask = THCudaByteTensor_newWithSize2d(state, 3, 3),
                          .pivots = THCudaIntTensor_new(state),
                          .size = h->size,
                          .host_rows = h->rows,
                          .host_mask = h->mask};
#define UPLOAD(name) d->name = OWN(uploaded)(h->name);
    EACH_TENSOR(UPLOAD)
    THCudaLongTensor_copyCPU(state, d->rows, h->rows);
    THCudaLongTensor_copyCPU(state, d->grid, h->grid);
    THCudaByteTensor_copyCPU(state, d->mask, h->mask);
    h->storage = h->batch->storage;
    d->storage = d->batch->storage;
}

#define AS_DOUBLES(tensor, copy, ...) \
    ({ \
        THDoubleTensor *doubles = THDoubleTensor_new(); \
        THDoubleTensor_resizeNd(doubles, (tensor)->nDimension, (tensor)->size, NULL); \
        copy(__VA_ARGS__ doubles, tensor); \
        doubles; \
    })
#define FROM_DEVICE(tensor, Name) \
    AS_DOUBLES(tensor, TH_CONCAT_2(THDoubleTensor_copyCuda, Name), state, )
#define FROM_HOST(tensor, Name) AS_DOUBLES(tensor, TH_CONCAT_2(THDoubleTensor_copy, Name), )

/* THC's returned indices are `base` higher. */
static void OWN(compare)(const char *name, long base) {
    __auto_type h = &OWN(host);
    __auto_type d = &OWN(device);
    THLongTensor_add(h->indices, h->indices, base);
#define COMPARE(field) \
    assert_close(name, FROM_DEVICE(d->field, Real), FROM_HOST(h->field, HostName), TOLERANCE);
    EACH_TENSOR(COMPARE)
    assert_close(name, FROM_DEVICE(d->indices, Long), FROM_HOST(h->indices, Long), 0);
    assert_close(name, FROM_DEVICE(d->flags, Byte), FROM_HOST(h->flags, Byte), 0);
    assert_close(name, FROM_DEVICE(d->pivots, Int), FROM_HOST(h->pivots, Int), 0);
    if (!(fabs(d->value - h->value) <= TOLERANCE * (1 + fabs(h->value))))
        ck_abort_msg("%s returns %g instead of %g", name, d->value, h->value);
}
