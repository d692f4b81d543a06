/* The benchmark's cases, and the operands that they share. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "library.h"

typedef struct operands operands;

/* Square operands with this side, and the fixed ones of the named products. */
operands *make_operands(const library *th, long side);
void free_operands(operands *self);

typedef enum { BULK, TINY, PRODUCT } case_group;

typedef struct {
    const char *name;
    case_group group;
    void (*run)(const operands *with, long times);
} bench_case;

extern const bench_case cases[];
extern const int case_count;

#endif
