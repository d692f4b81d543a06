/* One libTH under measurement. Several can be loaded at once, so all calls go through this table.
 */
#ifndef BENCH_LIBRARY_H
#define BENCH_LIBRARY_H

#include <TH.h>

// clang-format off
#define LIBRARY_FUNCTIONS(X) \
    X(THGenerator_new) X(THGenerator_free) X(THRandom_manualSeed) \
    X(THFloatVector_vectorDispatchInit) X(THDoubleVector_vectorDispatchInit) \
    X(THIntVector_vectorDispatchInit) X(THByteTensor_new) X(THByteTensor_free) \
    X(THByteTensor_resizeNd) X(THByteTensor_bernoulli) X(THByteTensor_random) X(THIntTensor_new) \
    X(THIntTensor_free) X(THIntTensor_resizeNd) X(THIntTensor_cappedRandom) X(THIntTensor_addmm) \
    X(THLongTensor_new) X(THLongTensor_free) X(THLongTensor_resizeNd) \
    X(THLongTensor_clampedRandom) X(THHalfTensor_new) X(THHalfTensor_free) \
    X(THHalfTensor_resizeNd) X(THHalfTensor_copyFloat) X(THDoubleTensor_new) \
    X(THDoubleTensor_free) X(THDoubleTensor_resizeNd) X(THDoubleTensor_copyFloat) \
    X(THDoubleTensor_exp) X(THFloatTensor_new) X(THFloatTensor_free) X(THFloatTensor_resizeNd) \
    X(THFloatTensor_resizeAs) X(THFloatTensor_newWithSize2d) X(THFloatTensor_newSelect) \
    X(THFloatTensor_get2d) X(THFloatTensor_fill) X(THFloatTensor_copy) X(THFloatTensor_copyHalf) \
    X(THFloatTensor_copyByte) X(THFloatTensor_cadd) X(THFloatTensor_mul) X(THFloatTensor_addcmul) \
    X(THFloatTensor_clamp) X(THFloatTensor_sqrt) X(THFloatTensor_exp) X(THFloatTensor_log) \
    X(THFloatTensor_tanh) X(THFloatTensor_sigmoid) X(THFloatTensor_pow) X(THFloatTensor_gtValue) \
    X(THFloatTensor_maskedFill) X(THFloatTensor_maskedSelect) X(THByteTensor_nonzero) \
    X(THFloatTensor_sumall) X(THFloatTensor_maxall) X(THFloatTensor_normall) X(THFloatTensor_sum) \
    X(THFloatTensor_max) X(THFloatTensor_var) X(THFloatTensor_cumsum) X(THFloatTensor_sort) \
    X(THFloatTensor_topk) X(THFloatTensor_median) X(THFloatTensor_indexSelect) \
    X(THFloatTensor_indexAdd) X(THFloatTensor_gather) X(THFloatTensor_cat) \
    X(THFloatTensor_uniform) X(THFloatTensor_normal) X(THFloatTensor_bernoulli) \
    X(THFloatTensor_addmm) X(THFloatTensor_baddbmm) X(THFloatTensor_conv2Dmv)
// clang-format on

typedef struct {
#define MEMBER(name) __typeof__(name) *(name);
    LIBRARY_FUNCTIONS(MEMBER)
#undef MEMBER
} library;

/* Exits with a message if the file is not a libTH. */
library load_library(const char *path);

#endif
