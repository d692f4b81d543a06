/* Random number generators, and single draws from them. */
#ifndef TH_RANDOM_INC
#define TH_RANDOM_INC

#include "THGeneral.h"

#define _MERSENNE_STATE_N 624
#define _MERSENNE_STATE_M 397

/* An MT19937 stream. Checkpoints hold these bytes as they are. */
typedef struct THGenerator {
    unsigned long the_initial_seed;
    int left;
    int seeded;
    unsigned long next;
    unsigned long state[_MERSENNE_STATE_N];
    /* Normal deviates come in pairs, and the second waits here. */
    double normal_x;
    double normal_y;
    double normal_rho;
    int normal_is_valid;
} THGenerator;

#define torch_Generator "torch.Generator"

/* @PROTOTYPES@ */

#endif
