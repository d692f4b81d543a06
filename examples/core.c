/* The core on its own: centre the columns of a matrix, then find their covariance. */
#include <stdio.h>
#include <stdlib.h>
#include <wick/wick.h>

static void check(wick_status status) {
    if (status != WICK_OK) {
        fprintf(stderr, "%s\n", wick_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    /* Views describe memory that the program already has. */
    double samples[3][2] = {{1, 10}, {2, 30}, {3, 20}}, means[2];
    int64_t x_dims[WICK_DIMS(2)], mean_dims[WICK_DIMS(1)], transposed_dims[WICK_DIMS(2)];
    wick_view x = wick_dense(samples, WICK_F64, 2, (int64_t[]){3, 2}, x_dims);
    wick_view mean = wick_dense(means, WICK_F64, 1, (int64_t[]){2}, mean_dims), transposed;

    check(wick_reduce(NULL, WICK_OP_MEAN, &mean, &x, 0));
    check(wick_sub(NULL, &x, &x, &mean)); /* the vector broadcasts over the rows */
    check(wick_transpose(&transposed, transposed_dims, &x, 0, 1));

    /* A tensor owns its elements. */
    wick_tensor *covariance;
    check(wick_tensor_new(&covariance, WICK_F64, WICK_CPU, 2, (int64_t[]){2, 2}));
    const wick_view *c = wick_view_of(covariance);
    check(wick_addmm(NULL, c, wick_int(0), NULL, wick_real(0.5), &transposed, &x));

    const double *value = c->data;
    printf("%g %g\n%g %g\n", value[0], value[1], value[2], value[3]);
    wick_tensor_release(covariance);
    return 0;
}
