/* What the fuzzers share: choices taken from the input, and a way to catch TH's errors. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <TH.h>
#include <stdbool.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: %s does not hold\n", __FILE__, __LINE__, #condition); \
            abort(); \
        } \
    } while (0)

typedef struct {
    const uint8_t *next, *end;
} input;

/* An input that has run out gives zeros. */
static inline int choose(input *self, int choices) {
    return self->next < self->end ? *self->next++ % choices : 0;
}

/* The handlers return, which Wick allows. */
static bool failed;

static inline void note_failure(const char *message, void *data) {
    (void)data;
    REQUIRE(*message);
    failed = true;
}

static inline void note_bad_argument(int argument, const char *message, void *data) {
    (void)argument;
    note_failure(message, data);
}

static inline void watch_for_failure(void) {
    failed = false;
    THSetErrorHandler(note_failure, NULL);
    THSetArgErrorHandler(note_bad_argument, NULL);
}

#endif
