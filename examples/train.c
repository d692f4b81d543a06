/* Trains a network with one hidden layer to tell three spirals apart, in plain TH.
 * It builds against Wick or against Torch7's own libTH. Usage: train [STEPS] */
#include <TH.h>

enum { POINTS = 3000, CLASSES = 3, HIDDEN = 64 };

typedef THFloatTensor tensor;

typedef struct {
    tensor *weight, *bias, *weight_velocity, *bias_velocity;
} layer;

static tensor *zeros(long rows, long columns) {
    tensor *t = THFloatTensor_newWithSize2d(rows, columns);
    THFloatTensor_zero(t);
    return t;
}

static layer new_layer(THGenerator *generator, long inputs, long outputs, double spread) {
    layer self = {zeros(inputs, outputs), zeros(1, outputs), zeros(inputs, outputs),
                  zeros(1, outputs)};
    THFloatTensor_normal(self.weight, generator, 0, spread);
    THFloatTensor_normal(self.bias, generator, 0, spread / 2);
    return self;
}

static void free_layer(const layer *self) {
    THFloatTensor_free(self->weight);
    THFloatTensor_free(self->bias);
    THFloatTensor_free(self->weight_velocity);
    THFloatTensor_free(self->bias_velocity);
}

/* A view that repeats a row or a column until it has the shape of `like`. */
static tensor *repeated(tensor *t, tensor *like) {
    THLongStorage *size = THFloatTensor_newSizeOf(like);
    tensor *view = THFloatTensor_newExpand(t, size);
    THLongStorage_free(size);
    return view;
}

static void forward(const layer *self, tensor *out, tensor *in) {
    tensor *bias = repeated(self->bias, out);
    THFloatTensor_addmm(out, 1, bias, 1, in, self->weight);
    THFloatTensor_free(bias);
}

/* One step of gradient descent with momentum. */
static void update(const layer *self, tensor *in, tensor *gradient) {
    const float momentum = 0.9F, rate = 0.5F / POINTS;
    tensor *in_transposed = THFloatTensor_newTranspose(in, 0, 1), *total = THFloatTensor_new();
    THFloatTensor_addmm(self->weight_velocity, momentum, self->weight_velocity, 1, in_transposed,
                        gradient);
    THFloatTensor_sum(total, gradient, 0, 1);
    THFloatTensor_cadd(self->bias_velocity, total, momentum, self->bias_velocity);
    THFloatTensor_cadd(self->weight, self->weight, -rate, self->weight_velocity);
    THFloatTensor_cadd(self->bias, self->bias, -rate, self->bias_velocity);
    THFloatTensor_free(in_transposed);
    THFloatTensor_free(total);
}

/* Turns scores into the gradient of the cross-entropy, and returns its mean. */
static double cross_entropy(tensor *scores, tensor *targets) {
    tensor *column = THFloatTensor_new(), *logs = THFloatTensor_new();
    THFloatTensor_exp(scores, scores);
    THFloatTensor_sum(column, scores, 1, 1);
    tensor *totals = repeated(column, scores);
    THFloatTensor_cdiv(scores, scores, totals);
    THFloatTensor_add(logs, scores, 1e-20F);
    THFloatTensor_log(logs, logs);
    double loss = -THFloatTensor_dot(logs, targets) / POINTS;
    THFloatTensor_csub(scores, scores, 1, targets);
    THFloatTensor_free(totals);
    THFloatTensor_free(column);
    THFloatTensor_free(logs);
    return loss;
}

static void draw_spirals(THGenerator *generator, tensor *points, tensor *targets) {
    for (long i = 0; i < POINTS; i++) {
        double radius = THRandom_uniform(generator, 0.05, 1);
        double angle = 2 * M_PI * (double)(i % CLASSES) / CLASSES + 5 * radius +
                       THRandom_normal(generator, 0, 0.2);
        THFloatTensor_set2d(points, i, 0, (float)(radius * cos(angle)));
        THFloatTensor_set2d(points, i, 1, (float)(radius * sin(angle)));
        THFloatTensor_set2d(targets, i, i % CLASSES, 1);
    }
}

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 1500;
    THGenerator *generator = THGenerator_new();
    THRandom_manualSeed(generator, 1);
    tensor *points = zeros(POINTS, 2), *targets = zeros(POINTS, CLASSES);
    tensor *hidden = zeros(POINTS, HIDDEN), *scores = zeros(POINTS, CLASSES);
    tensor *gradient = zeros(POINTS, HIDDEN), *squares = THFloatTensor_new();
    draw_spirals(generator, points, targets);
    layer first = new_layer(generator, 2, HIDDEN, 2),
          second = new_layer(generator, HIDDEN, CLASSES, 0.05);
    tensor *backwards = THFloatTensor_newTranspose(second.weight, 0, 1);

    double start = seconds();
    for (long step = 1; step <= steps; step++) {
        forward(&first, hidden, points);
        THFloatTensor_tanh(hidden, hidden);
        forward(&second, scores, hidden);
        double loss = cross_entropy(scores, targets);

        THFloatTensor_addmm(gradient, 0, gradient, 1, scores, backwards);
        THFloatTensor_cmul(squares, hidden, hidden);
        THFloatTensor_addcmul(gradient, gradient, -1, gradient, squares);
        update(&second, hidden, scores);
        update(&first, points, gradient);
        if (step == 1 || step % 250 == 0)
            printf("step %4ld  loss %.4f\n", step, loss);
    }
    printf("%.0f steps a second on %d threads\n", (double)steps / (seconds() - start),
           THGetNumThreads());

    tensor *all[] = {points, targets, hidden, scores, gradient, squares, backwards};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        THFloatTensor_free(all[i]);
    free_layer(&first);
    free_layer(&second);
    THGenerator_free(generator);
    return 0;
}
