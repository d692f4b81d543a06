/* Storages, copies and views, for one type. */

static void OWN(assert_holds)(THCStorage *storage, long count, double last) {
    ck_assert_int_eq(THCStorage_(size)(state, storage), count);
    ck_assert_double_eq(FROM_REAL(THCStorage_(get)(state, storage, count - 1)), last);
    THCStorage_(free)(state, storage);
}

TYPED_TEST(storages) {
    const real one = TO_REAL(1), two = TO_REAL(2);
    THCDeviceAllocator *cache = THCCachingAllocator_get();
    OWN(assert_holds)(THCStorage_(newWithSize1)(state, two), 1, 2);
    OWN(assert_holds)(THCStorage_(newWithSize2)(state, one, two), 2, 2);
    OWN(assert_holds)(THCStorage_(newWithSize3)(state, one, one, two), 3, 2);
    OWN(assert_holds)(THCStorage_(newWithSize4)(state, one, one, one, two), 4, 2);
    ck_assert_int_eq(THCStorage_(elementSize)(state), sizeof(real));
    ASSERT_RAISES(PLAIN_ERROR, THCStorage_(newWithMapping)(state, "file", 0, 0));

    THCStorage *storage = THCStorage_(new)(state);
    THCStorage_(resize)(state, storage, 3);
    THCStorage_(fill)(state, storage, two);
    THCStorage_(resize)(state, storage, 1000);
    THCStorage_(set)(state, storage, 999, one);
    ck_assert_int_eq(THCStorage_(getDevice)(state, storage), 0);
    ASSERT_RAISES(2, THCStorage_(get)(state, storage, 1000));
    THCStorage *borrowed[] = {
        THCStorage_(newWithData)(state, THCStorage_(data)(state, storage), 3),
        THCStorage_(newWithDataAndAllocator)(state, storage->data, 2, cache, NULL)};
    for (int i = 0; i < 2; i++) {
        THCStorage_(clearFlag)(state, borrowed[i], TH_STORAGE_FREEMEM | TH_STORAGE_RESIZABLE);
        ASSERT_RAISES(PLAIN_ERROR, THCStorage_(resize)(state, borrowed[i], 9));
        THCStorage_(setFlag)(state, borrowed[i], TH_STORAGE_RESIZABLE);
        THCStorage_(resize)(state, borrowed[i], 1);
        OWN(assert_holds)(borrowed[i], 1, 2);
    }
    THCStorage *other = THCStorage_(newWithAllocator)(state, 1000, cache, NULL);
    THCStorage_(rawCopy)(state, other, storage->data);
    OWN(assert_holds)(other, 1000, 1);
    THCStorage_(retain)(state, storage);
    THCStorage_(free)(state, storage);
    OWN(assert_holds)(storage, 1000, 1);
}
END_TEST

/* Each copy writes where a different value was, and the next one carries it on. */
TYPED_TEST(copies) {
    THCTensor *x = THCTensor_(newWithSize1d)(state, 2), *y = THCTensor_(newWithSize1d)(state, 2);
    THTensor *host = THTensor_(newWithSize1d)(2);
    int value = 0;
#define ROUND_TRIP(there, back) \
    THCTensor_(fill)(state, x, TO_REAL(++value)); \
    there; \
    back; \
    ck_assert_double_eq(FROM_REAL(THCTensor_(get1d)(state, y, 1)), value)
#define DEVICE_FUNCTION(Kind, name) TH_CONCAT_4(TH, CReal, Kind##_, name)
#define THROUGH(Kind, of, Name, Cuda) \
    ROUND_TRIP(TH_CONCAT_2(TH##Cuda##Kind##_copyCuda, Real)(state, near of, x of), \
               DEVICE_FUNCTION(Kind, copyCuda##Name)(state, y of, near of)); \
    ROUND_TRIP(TH_CONCAT_2(TH##Name##Kind##_copyCuda, Real)(state, far of, x of), \
               DEVICE_FUNCTION(Kind, copy##Name)(state, y of, far of))
#define THROUGH_TYPE(Name, Cuda) \
    { \
        TH##Cuda##Tensor *near = TH##Cuda##Tensor_newWithSize1d(state, 2); \
        TH##Name##Tensor *far = TH##Name##Tensor_newWithSize1d(2); \
        THROUGH(Tensor, , Name, Cuda); \
        THROUGH(Storage, ->storage, Name, Cuda); \
    }
    THROUGH_TYPE(Byte, CudaByte);
    THROUGH_TYPE(Char, CudaChar);
    THROUGH_TYPE(Short, CudaShort);
    THROUGH_TYPE(Int, CudaInt);
    THROUGH_TYPE(Long, CudaLong);
    THROUGH_TYPE(Half, CudaHalf);
    THROUGH_TYPE(Float, Cuda);
    THROUGH_TYPE(Double, CudaDouble);
    ROUND_TRIP(, THCTensor_(copy)(state, y, x));
    ROUND_TRIP(, THCTensor_(copyCuda)(state, y, x));
    ROUND_TRIP(, THCTensor_(copyIgnoringOverlaps)(state, y, x));
    ROUND_TRIP(, THCStorage_(copy)(state, y->storage, x->storage));
    ROUND_TRIP(, THCStorage_(copyCuda)(state, y->storage, x->storage));
    ROUND_TRIP(THTensor_(copyCuda)(state, host, x), THCTensor_(copyCPU)(state, y, host));
    ROUND_TRIP(THTensor_(copyAsyncCuda)(state, host, x), THCTensor_(copyAsyncCPU)(state, y, host));
    ROUND_TRIP(THStorage_(copyCuda)(state, host->storage, x->storage),
               THCStorage_(copyCPU)(state, y->storage, host->storage));
    ROUND_TRIP(, THCTensor_(freeCopyTo)(state, THCTensor_(newClone)(state, x), y));
    ASSERT_RAISES(2, THCStorage_(copy)(state, y->storage, THCStorage_(newWithSize)(state, 3)));
}
END_TEST

TYPED_TEST(views) {
    SAME_NUMBER(storageOffset, o.b);
    SAME_NUMBER(nDimension, o.b);
    SAME_NUMBER(nElement, o.b);
    SAME_NUMBER(isContiguous, o.b);
    SAME_NUMBER(size, o.b, 1);
    SAME_NUMBER(stride, o.b, 1);
    SAME_NUMBER(isSameSizeAs, o.a, o.b);
    SAME_NUMBER(isSetTo, o.a, o.b);
    SAME_NUMBER(isSize, o.a, o.size);
    SAME_ELEMENT(get1d, o.vector, 2);
    SAME(set1d, o.vector, 2, N(20));
    SAME_ELEMENT(get2d, o.b, 1, 2);
    SAME(set2d, o.b, 1, 2, N(20));
    SAME_ELEMENT(get3d, o.batch, 1, 0, 2);
    SAME(set3d, o.batch, 1, 0, 2, N(20));
    SAME_ELEMENT(get4d, o.hyper, 1, 0, 1, 2);
    SAME(set4d, o.hyper, 1, 0, 1, 2, N(20));
    SAME(resize1d, o.batch, 2);
    SAME(resize2d, o.batch, 2, 1);
    SAME(resize3d, o.batch, 2, 1, 2);
    SAME(resize4d, o.batch, 2, 1, 2, 3);
    SAME(resize5d, o.batch, 2, 1, 2, 3, 1);
    SAME(setStorage1d, o.out, o.storage, 1, 2, 6);
    SAME_NEW(newWithStorage1d, o.storage, 1, 2, 6);
    ck_assert_int_eq(THCTensor_(newWithSize1d)(state, 2)->storage->size, 2);
    SAME(setStorage2d, o.out, o.storage, 1, 2, 6, 2, 1);
    SAME_NEW(newWithStorage2d, o.storage, 1, 2, 6, 2, 1);
    ck_assert_int_eq(THCTensor_(newWithSize2d)(state, 2, 1)->storage->size, 2);
    SAME(setStorage3d, o.out, o.storage, 1, 2, 6, 2, 1, 2, 2);
    SAME_NEW(newWithStorage3d, o.storage, 1, 2, 6, 2, 1, 2, 2);
    ck_assert_int_eq(THCTensor_(newWithSize3d)(state, 2, 1, 2)->storage->size, 4);
    SAME(setStorage4d, o.out, o.storage, 1, 2, 6, 2, 1, 2, 2, 1, 1);
    SAME_NEW(newWithStorage4d, o.storage, 1, 2, 6, 2, 1, 2, 2, 1, 1);
    ck_assert_int_eq(THCTensor_(newWithSize4d)(state, 2, 1, 2, 3)->storage->size, 12);
    SAME(resize, o.batch, o.size, NULL);
    SAME(resizeAs, o.batch, o.a);
    SAME(setStorage, o.out, o.storage, 2, o.size, NULL);
    SAME(setStorageNd, o.out, o.storage, 2, 2, (long[]){2, 2}, (long[]){1, 5});
    SAME(set, o.out, o.b);
    SAME(narrow, o.out, o.b, 1, 1, 2);
    SAME(select, o.out, o.b, 1, 2);
    SAME(transpose, o.out, o.batch, 0, 2);
    SAME(unfold, o.out, o.b, 1, 2, 1);
    SAME(squeeze, o.out, o.hyper);
    SAME(squeeze1d, o.out, o.hyper, 1);
    SAME(unsqueeze1d, o.out, o.b, 1);
    SAME(expand, o.out, o.vector, o.size);
    SAME(expandNd, (__typeof__(o.a)[]){o.out, o.other}, (__typeof__(o.a)[]){o.vector, o.batch}, 2);
    SAME_NEW(newWithStorage, o.storage, 2, o.size, NULL);
    SAME_NEW(newWithTensor, o.b);
    SAME_NEW(newClone, o.b);
    SAME_NEW(newContiguous, o.b);
    SAME_NEW(newNarrow, o.b, 1, 1, 2);
    SAME_NEW(newSelect, o.b, 1, 2);
    SAME_NEW(newTranspose, o.batch, 0, 2);
    SAME_NEW(newUnfold, o.b, 1, 2, 1);
    SAME_NEW(newView, o.a, o.size);
    SAME_NEW(newExpand, o.vector, o.size);

    THCTensor *x = THCTensor_(newWithSize)(state, OWN(host).size, NULL),
              *empty = THCTensor_(new)(state);
    ck_assert_str_eq(THCTensor_(sizeDesc)(state, x).str, "[1 x 3 x 3]");
    ck_assert_int_eq(THCTensor_(newSizeOf)(state, x)->data[0], 1);
    ck_assert_int_eq(THCTensor_(newStrideOf)(state, x)->data[0], 9);
    ck_assert_ptr_eq(THCTensor_(data)(state, x), THCTensor_(storage)(state, x)->data);
    ck_assert_int_eq(THCTensor_(getDevice)(state, x), 0);
    ck_assert_int_eq(THCTensor_(getDevice)(state, empty), -1);
    ck_assert(THCTensor_(isSetTo)(state, empty, THCTensor_(new)(state)));
    ck_assert(THCTensor_(checkGPU)(state, 3, x, empty, NULL));
    cudaTextureObject_t texture = THCTensor_(getTextureObject)(state, x);
    ck_assert(texture && cudaDestroyTextureObject(texture) == cudaSuccess);
    THCTensor_(clearFlag)(state, x, TH_TENSOR_REFCOUNTED);
    THCTensor_(retain)(state, x);
    THCTensor_(setFlag)(state, x, TH_TENSOR_REFCOUNTED);
    THCTensor_(retain)(state, x);
    THCTensor_(free)(state, x);
    ck_assert_int_eq(x->refcount, 1);
}
END_TEST
