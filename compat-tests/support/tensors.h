/* Short ways to make and check tensors. What they make is freed when the test ends. */
#ifndef COMPAT_TENSORS_H
#define COMPAT_TENSORS_H

#include "harness.h"

#include <TH.h>

/* Frees a tensor or a storage of any type at the end of the test, and returns it. */
void *later_tensor(void *tensor);
void *later_storage(void *storage);
void free_what_waits(void);

#define KEEP(tensor) ((__typeof__(tensor))later_tensor(tensor))
#define KEEP_STORAGE(storage) ((__typeof__(storage))later_storage(storage))

#define COUNT_OF(...) ((long)(sizeof((long double[]){__VA_ARGS__}) / sizeof(long double)))

#define EMPTY(Type) KEEP(TH##Type##Tensor_new())

/* A matrix with these elements, or a vector if `rows` is 0. */
#define TENSOR(Type, rows, ...) \
    ({ \
        const long count_ = COUNT_OF(__VA_ARGS__), rows_ = (rows); \
        TH##Type##Tensor *made_ = KEEP( \
            TH##Type##Tensor_newWithSize2d(rows_ ? rows_ : count_, rows_ ? count_ / rows_ : 0)); \
        const __typeof__(*made_->storage->data) values_[] = {__VA_ARGS__}; \
        memcpy(made_->storage->data, values_, sizeof values_); \
        made_; \
    })
#define VECTOR(Type, ...) TENSOR(Type, 0, __VA_ARGS__)

#define FILLED(Type, rows, columns, value) \
    ({ \
        TH##Type##Tensor *filled_ = KEEP(TH##Type##Tensor_newWithSize2d(rows, columns)); \
        TH##Type##Tensor_fill(filled_, value); \
        filled_; \
    })

#define SIZES(...) \
    KEEP_STORAGE(TH_CONCAT_2(THLongStorage_newWithSize, \
                             ARGUMENTS_(__VA_ARGS__, 4, 3, 2, 1, 0))(__VA_ARGS__))
#define ARGUMENTS_(a, b, c, d, count, ...) count

/* Checks the elements, in row-major order, to a relative tolerance. */
#define ASSERT_NEAR(Type, tensor, tolerance, ...) \
    do { \
        TH##Type##Tensor *dense_ = KEEP(TH##Type##Tensor_newContiguous(tensor)); \
        const long double expected_[] = {__VA_ARGS__}; \
        ck_assert_int_eq(TH##Type##Tensor_nElement(dense_), COUNT_OF(__VA_ARGS__)); \
        for (long i_ = 0; i_ < COUNT_OF(__VA_ARGS__); i_++) \
            assert_near(i_, TH##Type##Tensor_data(dense_)[i_], expected_[i_], tolerance); \
    } while (0)
#define ASSERT_HOLDS(Type, tensor, ...) ASSERT_NEAR(Type, tensor, 0, __VA_ARGS__)

void assert_near(long position, long double actual, long double expected, double tolerance);

#define ASSERT_FAILS(statement) \
    do { \
        CATCH(statement); \
        ck_assert_msg(caught.argument != NO_ERROR, "no error from " #statement); \
    } while (0)

THGenerator *seeded(unsigned long seed);

/* Writes a scratch file and returns its path; and reads one into a buffer that lasts until the next
 * call. */
const char *write_file(const char *name, const void *bytes, size_t size);
const char *read_file(const char *name, size_t *size);

#endif
