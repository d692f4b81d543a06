/* The benchmark's cases in one element type, and the operands that they share. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include <TH.h>

typedef struct {
    const char *name, *group;
    /* The bytes that it must read and write for each element of a square operand. */
    double traffic;
    void (*run)(int position, long times); /* its position among the cases */
} bench_case;

/* Each makes operands with that side, and returns cases that end with a NULL name. */
const bench_case *prepare_Float(long side);
const bench_case *prepare_Double(long side);
const bench_case *prepare_Int(long side);

#endif
