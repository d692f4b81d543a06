/* Times the cases on whichever libTH the loader finds, for bench/compare.py.
 *
 * It lists its cases on one line, and then answers each line of its input with a number:
 *     time CASE N      the seconds for N calls
 *     memcpy CASE N    the same for a threaded memcpy that reads and writes as many bytes
 *     memory CASE 1    the bytes that a call takes beyond its operands */
#include "cases.h"

#include <err.h>
#include <malloc.h>
#include <omp.h>

static void copy_in_parallel(size_t bytes, long times) {
    static char *from, *to;
    static size_t room;
    if (!from || bytes > room) {
        free(from);
        from = THAlloc(2 * (ptrdiff_t)(room = (bytes + 63) / 64 * 64));
        to = (char *)memset(from, 1, 2 * room) + room;
    }
    for (; times > 0; times--) {
#pragma omp parallel
        {
            size_t share = bytes / (size_t)omp_get_num_threads(),
                   start = share * (size_t)omp_get_thread_num();
            memcpy(to + start, from + start, share);
        }
    }
}

/* Since the last call, or the start. */
static double peak_resident_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r"), *reset = fopen("/proc/self/clear_refs", "w");
    if (!status || !reset)
        err(EXIT_FAILURE, "/proc/self");
    double kilobytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (!strncmp(line, "VmHWM:", 6))
            kilobytes = strtod(line + 6, NULL);
    fputs("5", reset);
    fclose(reset);
    fclose(status);
    return 1024 * kilobytes;
}

static double measure(const char *what, const bench_case *cases, int which, long side, long times) {
    if (!strcmp(what, "memory")) {
        malloc_trim(0);
        peak_resident_bytes();
        double before = peak_resident_bytes();
        cases[which].run(which, times);
        return peak_resident_bytes() - before;
    }
    double start = omp_get_wtime();
    if (!strcmp(what, "memcpy"))
        copy_in_parallel((size_t)(cases[which].traffic * (double)(side * side) / 2), times);
    else
        cases[which].run(which, times);
    return omp_get_wtime() - start;
}

int main(int argc, char **argv) {
    long side = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    const bench_case *cases = side < 4                     ? NULL
                              : !strcmp(argv[1], "float")  ? prepare_Float(side)
                              : !strcmp(argv[1], "double") ? prepare_Double(side)
                              : !strcmp(argv[1], "int")    ? prepare_Int(side)
                                                           : NULL;
    if (!cases)
        errx(2, "usage: worker float|double|int SIDE, where SIDE is 4 or more");
    setlinebuf(stdout);
    for (const bench_case *each = cases; each->name; each++)
        printf("%s:%s ", each->name, each->group);
    putchar('\n');
    for (char what[16], name[64], times[32]; scanf("%15s %63s %31s", what, name, times) == 3;) {
        int which = 0;
        while (cases[which].name && strcmp(cases[which].name, name) != 0)
            which++;
        if (!cases[which].name)
            errx(2, "there is no case %s", name);
        printf("%.9g\n", measure(what, cases, which, side, strtol(times, NULL, 10)));
    }
    return EXIT_SUCCESS;
}
