/* Errors in the legacy layer are recorded where they happen and raised by the public function, once
 * everything has been released. A handler may then longjmp, throw or return. */
#ifndef TH_LEGACY_ERROR_H
#define TH_LEGACY_ERROR_H

#include <wick/wick.h>

WICK_BEGIN_DECLARATIONS

typedef enum { TH_OK, TH_FAILED } th_status;

/* In place of an argument number: the error goes to the plain handler. */
enum { TH_PLAIN = -1 };

typedef struct {
    int argument;
    char message[1024];
} th_error;

/* Each library has its own. */
extern __attribute__((visibility("hidden"))) __thread th_error th_recorded;

void th_record_error(int argument, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* Calls the handler with the calling thread's recorded error. */
void th_raise(void) __attribute__((cold));

#define th_fail(...) (th_record_error(__VA_ARGS__), TH_FAILED)

#define TH_TRY(expression) \
    do { \
        if (__builtin_expect((expression) != TH_OK, 0)) \
            return TH_FAILED; \
    } while (0)

/* Returns with an error for that argument unless the condition holds. */
#define TH_REQUIRE(condition, ...) \
    do { \
        if (__builtin_expect(!(condition), 0)) \
            return th_fail(__VA_ARGS__); \
    } while (0)

static inline void th_check(th_status status) {
    if (__builtin_expect(status != TH_OK, 0))
        th_raise();
}

/* Takes over a failure of the core, as an error in `argument` unless memory ran out. */
static inline th_status th_core(wick_status status, int argument) {
    TH_REQUIRE(status == WICK_OK, status == WICK_OUT_OF_MEMORY ? (int)TH_PLAIN : argument, "%s",
               wick_last_error()->message);
    return TH_OK;
}

WICK_END_DECLARATIONS

#endif
