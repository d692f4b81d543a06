/* Element access with no checks. */
#ifndef TH_TENSOR_MACROS_INC
#define TH_TENSOR_MACROS_INC

#define TH_ELEMENT_AT_(t, offset) ((t)->storage->data[(t)->storageOffset + (offset)])
#define TH_STEPS_(t, dim, index) ((index) * (t)->stride[dim])

#define THTensor_fastGet1d(t, i) TH_ELEMENT_AT_(t, TH_STEPS_(t, 0, i))
#define THTensor_fastGet2d(t, i, j) TH_ELEMENT_AT_(t, TH_STEPS_(t, 0, i) + TH_STEPS_(t, 1, j))
#define THTensor_fastGet3d(t, i, j, k) \
    TH_ELEMENT_AT_(t, TH_STEPS_(t, 0, i) + TH_STEPS_(t, 1, j) + TH_STEPS_(t, 2, k))
#define THTensor_fastGet4d(t, i, j, k, l) \
    TH_ELEMENT_AT_(t, TH_STEPS_(t, 0, i) + TH_STEPS_(t, 1, j) + TH_STEPS_(t, 2, k) + \
                          TH_STEPS_(t, 3, l))

#define THTensor_fastSet1d(t, i, value) (THTensor_fastGet1d(t, i) = (value))
#define THTensor_fastSet2d(t, i, j, value) (THTensor_fastGet2d(t, i, j) = (value))
#define THTensor_fastSet3d(t, i, j, k, value) (THTensor_fastGet3d(t, i, j, k) = (value))
#define THTensor_fastSet4d(t, i, j, k, l, value) (THTensor_fastGet4d(t, i, j, k, l) = (value))

#endif
