/* Times each case on Wick and, turn about with it, on another libTH. */
#include "cases.h"

#include <err.h>
#include <fnmatch.h>

enum { ROUNDS = 7 };
static const double batch_seconds = 0.01;

static double time_batch(const bench_case *what, const operands *with, long times) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    what->run(with, times);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
}

/* The best microseconds a call of several batches, for each library. */
static void measure(const bench_case *what, operands *const *with, int libraries, double *best) {
    long times[2] = {1, 1};
    for (int l = 0; l < libraries; l++) {
        what->run(with[l], 1);
        while (time_batch(what, with[l], times[l]) < batch_seconds)
            times[l] *= 2;
        best[l] = INFINITY;
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int l = 0; l < libraries; l++)
            best[l] = fmin(best[l], 1e6 * time_batch(what, with[l], times[l]) / (double)times[l]);
}

typedef struct {
    double log_sum, least;
    int count;
} summary;

static void add_ratio(summary *self, double ratio) {
    self->log_sum += log(ratio);
    self->least = self->count++ ? fmin(self->least, ratio) : ratio;
}

static void print_summary(const char *title, summary self) {
    if (self.count)
        printf("%s: %.2fx by geometric mean of %d, and at least %.2fx\n", title,
               exp(self.log_sum / self.count), self.count, self.least);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || argv[1][0] == '-')
        errx(2, "usage: bench WICK_LIBTH [OTHER_LIBTH]\nBENCH_CASES, a shell pattern, picks cases "
                "by name.");
    const char *pattern = getenv("BENCH_CASES");
    int libraries = argc - 1;
    library th[2];
    for (int l = 0; l < libraries; l++)
        th[l] = load_library(argv[1 + l]);

    static const struct {
        case_group group;
        long side;
        const char *size;
    } passes[] = {{BULK, 256, "256x256"},
                  {BULK, 2048, "2048x2048"},
                  {TINY, 4, "4x4"},
                  {PRODUCT, 4, "as named"}};
    summary all = {0}, bulk = {0};
    printf("%-24s %-10s %12s%s\n", "case", "size", "Wick (us)",
           libraries == 2 ? "   other (us)  speed-up" : "");
    for (size_t p = 0; p < sizeof passes / sizeof *passes; p++) {
        operands *with[2] = {0};
        for (int l = 0; l < libraries; l++)
            with[l] = make_operands(&th[l], passes[p].side);
        for (const bench_case *what = cases; what < cases + case_count; what++) {
            if (what->group != passes[p].group ||
                (pattern && fnmatch(pattern, what->name, FNM_EXTMATCH) != 0))
                continue;
            double best[2] = {0};
            measure(what, with, libraries, best);
            printf("%-24s %-10s %12.*f", what->name, passes[p].size, best[0] < 1 ? 4 : 1, best[0]);
            if (libraries == 2) {
                printf(" %12.*f %8.2fx", best[1] < 1 ? 4 : 1, best[1], best[1] / best[0]);
                add_ratio(&all, best[1] / best[0]);
                if (what->group == BULK)
                    add_ratio(&bulk, best[1] / best[0]);
            }
            putchar('\n');
            fflush(stdout);
        }
        for (int l = 0; l < libraries; l++)
            free_operands(with[l]);
    }
    print_summary("bulk cases", bulk);
    print_summary("all cases", all);
    return EXIT_SUCCESS;
}
