/* Stage 3 of 3: legacy.c on the core alone. Stage 2 is what `wick-migrate rewrite` makes of it. */
#include <stdio.h>
#include <stdlib.h>
#include <wick/wick.h>

enum { POINTS = 200, FEATURES = 3, STEPS = 300 };

static void check(wick_status status) {
    if (status != WICK_OK) {
        fprintf(stderr, "%s\n", wick_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    wick_generator generator;
    wick_generator_seed(&generator, 1);
    wick_tensor *owned[4];
    check(wick_tensor_new(&owned[0], WICK_F64, WICK_CPU, 2, (int64_t[]){POINTS, FEATURES}));
    check(wick_tensor_new(&owned[1], WICK_F64, WICK_CPU, 1, (int64_t[]){POINTS}));
    check(wick_tensor_new(&owned[2], WICK_F64, WICK_CPU, 1, (int64_t[]){FEATURES}));
    check(wick_tensor_new(&owned[3], WICK_F64, WICK_CPU, 1, (int64_t[]){POINTS}));
    const wick_view *x = wick_view_of(owned[0]), *y = wick_view_of(owned[1]);
    const wick_view *weights = wick_view_of(owned[2]), *error = wick_view_of(owned[3]);

    check(wick_normal(NULL, x, &generator, 0, 1));
    check(wick_normal(NULL, y, &generator, 0, 0.1));
    check(wick_fill(NULL, weights, wick_int(2)));
    check(wick_addmv(NULL, y, wick_int(1), y, wick_int(1), x, weights));
    check(wick_fill(NULL, weights, wick_int(0)));

    wick_view transposed;
    int64_t dims[WICK_DIMS(2)];
    check(wick_transpose(&transposed, dims, x, 0, 1));
    for (int step = 0; step < STEPS; step++) {
        check(wick_addmv(NULL, error, wick_int(-1), y, wick_int(1), x, weights));
        check(wick_addmv(NULL, weights, wick_int(1), weights, wick_real(-0.1 / POINTS), &transposed,
                         error));
    }
    double norm;
    wick_view result = wick_dense(&norm, WICK_F64, 0, NULL, dims);
    check(wick_norm(NULL, &result, error, 2, WICK_WHOLE));
    const double *w = weights->data;
    printf("weights %.9f %.9f %.9f\n", w[0], w[1], w[2]);
    printf("error %.9f\n", norm);

    for (int i = 0; i < 4; i++)
        wick_tensor_release(owned[i]);
    return 0;
}
