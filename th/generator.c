/* The lifetime and seeding of generators. A THGenerator is a wick_generator. */
#include "legacy/memory.h"

#include <TH.h>
#include <sys/random.h>

static th_status seed_afresh(THGenerator *generator) {
    uint64_t seed;
    TH_REQUIRE(getentropy(&seed, sizeof seed) == 0, TH_PLAIN,
               "unable to get a random seed from the system: %m");
    wick_generator_seed((wick_generator *)generator, seed);
    return TH_OK;
}

THGenerator *THGenerator_new(void) {
    THGenerator *generator = NULL;
    if (th_allocate(&generator, sizeof *generator) == TH_OK && seed_afresh(generator) == TH_OK)
        return generator;
    th_release(generator);
    th_raise();
    return NULL;
}

THGenerator *THGenerator_copy(THGenerator *generator, THGenerator *from) {
    return memmove(generator, from, sizeof *generator);
}

void THGenerator_free(THGenerator *generator) {
    th_release(generator);
}

unsigned long THRandom_seed(THGenerator *generator) {
    th_check(seed_afresh(generator));
    return generator->the_initial_seed;
}

unsigned long THRandom_initialSeed(THGenerator *generator) {
    return generator->the_initial_seed;
}
