#include "tensors.h"

static struct {
    void *object;
    enum { TENSOR, STORAGE, GENERATOR } kind;
} waiting[1024];
static size_t waiting_count;

static void *later(void *object, int kind) {
    ck_assert_uint_lt(waiting_count, sizeof waiting / sizeof *waiting);
    waiting[waiting_count].object = object;
    waiting[waiting_count++].kind = kind;
    return object;
}

void *later_tensor(void *tensor) {
    return later(tensor, TENSOR);
}

void *later_storage(void *storage) {
    return later(storage, STORAGE);
}

THGenerator *seeded(unsigned long seed) {
    THGenerator *generator = later(THGenerator_new(), GENERATOR);
    THRandom_manualSeed(generator, seed);
    return generator;
}

/* Freeing does not depend on the element type. */
void free_what_waits(void) {
    while (waiting_count > 0) {
        void *object = waiting[--waiting_count].object;
        waiting[waiting_count].object = NULL;
        if (waiting[waiting_count].kind == TENSOR)
            THByteTensor_free(object);
        else if (waiting[waiting_count].kind == STORAGE)
            THByteStorage_free(object);
        else
            THGenerator_free(object);
    }
}

void assert_near(long position, long double actual, long double expected, double tolerance) {
    bool agree = actual == expected || (isnan(actual) && isnan(expected)) ||
                 fabsl(actual - expected) <= tolerance * fmaxl(1, fabsl(expected));
    ck_assert_msg(agree, "element %ld is %.19Lg instead of %.19Lg", position, actual, expected);
}

const char *write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(scratch_path(name), "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return scratch_path(name);
}

const char *read_file(const char *name, size_t *size) {
    static char bytes[4096];
    FILE *file = fopen(scratch_path(name), "rb");
    ck_assert_ptr_nonnull(file);
    *size = fread(bytes, 1, sizeof bytes - 1, file);
    bytes[*size] = '\0';
    fclose(file);
    return bytes;
}
