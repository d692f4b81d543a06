/* Makes the calls in calls.h, which every_rule.py writes, and prints all that each leaves behind.
 * The first pass has empty results, and the second transposed ones. -DON_DEVICE takes THC's. */
#ifndef TH_GENERIC_FILE
/* Not TH.h, so that the bridge must bring in the rest from inside generic code. */
#include <THBlas.h>
#include <THTensor.h>
#include <THVector.h>
#include <setjmp.h>
#include <stdbool.h>

#ifdef ON_DEVICE
#include <THC.h>
static THCState *state;
#define Any(Type) TH_CONCAT_3(THCuda, Type, Tensor)
#define OWN THCTensor_
#define STATE state,
#define TO_HOST(Type) TH_CONCAT_2(THDoubleTensor_copyCuda, Type)
typedef THCudaTensor THCudaFloatTensor;
#else
#define Any(Type) TH_CONCAT_3(TH, Type, Tensor)
#define OWN THTensor_
#define STATE
#define TO_HOST(Type) TH_CONCAT_2(THDoubleTensor_copy, Type)
#endif

static jmp_buf resume;
static int pass, one = 1;
static bool failed;
static double returned, value = 2.6;
static THGenerator *generator;

static void on_error(const char *message, void *data) {
    (void)message, (void)data;
    failed = true;
    longjmp(resume, 1);
}

static void on_argument_error(int argument, const char *message, void *data) {
    (void)argument;
    on_error(message, data);
}

/* A new tensor with these sizes, whose elements run from `first` through a cycle. */
#define MAKE(F, t, first, cycle, ...) \
    do { \
        long size[] = {__VA_ARGS__}; \
        THDoubleTensor *values = THDoubleTensor_new(); \
        THDoubleTensor_resizeNd(values, sizeof size / sizeof *size, size, NULL); \
        for (long i = 0; i < THDoubleTensor_nElement(values); i++) \
            values->storage->data[i] = (first) + (double)((i * i + i / 2) % (cycle)); \
        F(free)(STATE t); \
        (t) = F(newWithSize1d)(STATE 0); \
        F(resizeNd)(STATE t, sizeof size / sizeof *size, size, NULL); \
        F(copyDouble)(STATE t, values); \
        THDoubleTensor_free(values); \
    } while (0)

#define SHOW(Type, t) \
    do { \
        THDoubleTensor *values = THDoubleTensor_new(); \
        THDoubleTensor_resizeNd(values, (t)->nDimension, (t)->size, NULL); \
        TO_HOST(Type)(STATE values, t); \
        printf(" |"); \
        for (int d = 0; d < (t)->nDimension; d++) \
            printf(" %ld/%ld", (t)->size[d], (t)->stride[d]); \
        for (long i = 0; i < THDoubleTensor_nElement(values); i++) \
            printf(" %.17g", values->storage->data[i]); \
        THDoubleTensor_free(values); \
    } while (0)

#define BYTE(name) TH_CONCAT_3(Any(Byte), _, name)
#define BOOL(name) TH_CONCAT_3(Any(Bool), _, name)
#define LONG(name) TH_CONCAT_3(Any(Long), _, name)
#define DOUBLE(name) TH_CONCAT_3(Any(Double), _, name)
#define own(name) TH_CONCAT_2(name, Real)
#define TRY(name) \
    for (pass = 0; pass < 2 && own(start)(); own(show)(name), pass++) \
        if (setjmp(resume) == 0)

static Any(Bool) * bools;
static Any(Byte) * mask, *bytes;
static Any(Long) * positions, *line, *indices;
static Any(Double) * doubles;

#define TH_GENERIC_FILE "every_rule.c"
#define THC_GENERIC_FILE TH_GENERIC_FILE
#define THGenerateManyTypes
#define THCGenerateManyTypes
#ifdef ON_DEVICE
#include <THCGenerateFloatType.h>
#include <THCGenerateShortType.h>
#else
#include <THGenerateFloatType.h>
#include <THGenerateShortType.h>
#endif

int main(void) {
#ifdef ON_DEVICE
    THCudaInit(state = THCState_alloc());
#endif
    generator = THGenerator_new();
    THSetErrorHandler(on_error, NULL);
    THSetArgErrorHandler(on_argument_error, NULL);
    runFloat();
    runShort();
    return 0;
}

#else

#define o own(operands)
static struct { Any(Real) * out, *a, *b, *c, *x, *y, *like, *vector, *batch; } o;
static Any(Real) * own(chances);

static bool own(start)(void) {
    MAKE(OWN, o.out, 4, 3, pass * 3, 3);
    MAKE(OWN, o.a, 1, 5, 3, 3);
    MAKE(OWN, o.b, 2, 3, 3, 3);
    MAKE(OWN, o.c, 1, 4, 3, 3);
    MAKE(OWN, o.x, -2, 7, 3, 3);
    MAKE(OWN, o.y, 0, 6, 9);
    MAKE(OWN, o.like, 0, 2, 2, 4);
    MAKE(OWN, o.vector, 1, 3, 3);
    MAKE(OWN, o.batch, -1, 4, 2, 3, 3);
    MAKE(OWN, own(chances), 0, 2, 3, 3);
    MAKE(DOUBLE, doubles, 0, 2, 3, 3);
    MAKE(BOOL, bools, 0, 2, 9);
    MAKE(BYTE, mask, 0, 2, 9);
    MAKE(BYTE, bytes, 5, 2, pass * 3, 3);
    MAKE(LONG, indices, 5, 2, pass * 3, 3);
    MAKE(LONG, positions, 1, 3, 3, 1);
    MAKE(LONG, line, 1, 3, 3);
    if (pass)
        OWN(transpose)(STATE o.out, NULL, 0, 1);
    THRandom_manualSeed(generator, 1);
    returned = failed = false;
    return true;
}

static void own(show)(const char *name) {
    printf("%s %d %s %.17g", name, pass, failed ? "error" : "gives", returned);
    if (!failed) {
        SHOW(Real, o.out);
        SHOW(Real, o.a);
        SHOW(Real, o.c);
        SHOW(Real, o.x);
        SHOW(Real, o.y);
        SHOW(Byte, bytes);
        SHOW(Long, indices);
    }
    putchar('\n');
}

#include "calls.h"
#undef o

#endif
