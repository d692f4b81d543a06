/* One call of one function: build the arguments, call, and describe what happened. */
#ifndef COMPAT_TRIAL_H
#define COMPAT_TRIAL_H

#include "digest.h"
#include "signature.h"
#include "text.h"

typedef enum {
    VARIANT_PLAIN,    /* contiguous inputs, and results that start empty */
    VARIANT_PRESIZED, /* results of the right shape that hold other values */
    VARIANT_TRANSPOSED,
    VARIANT_NARROWED,
    VARIANT_MIXED,    /* each operand in another layout */
    VARIANT_IN_PLACE, /* the result is the first input of its type */
    VARIANT_IN_PLACE_LAST,
    VARIANTS,
} variant;

extern const char *const variant_names[VARIANTS];

typedef struct {
    signature function;
    char **argument;
    digest_mode mode;
    /* Unless NULL, it is told when the call begins and ends. */
    void (*watch)(bool calling);
    /* The shape that each `out` argument took in the plain variant, which must run first. */
    char result_shape[MAX_PARAMETERS][64];
} trial;

/* Writes the answer to a buffer of TEXT_CAPACITY bytes. False if the variant does not apply. */
bool run_trial(trial *self, variant which, char *answer);

#endif
