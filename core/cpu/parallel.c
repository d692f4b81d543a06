#include "parallel.h"

#include <omp.h>
#include <pthread.h>

int wk_available_workers(void) {
    return omp_in_parallel() ? 1 : omp_get_max_threads();
}

void wk_run_workers(int workers, int64_t count, wk_task *task, const void *job) {
#pragma omp parallel num_threads(workers)
    {
        int worker = omp_get_thread_num(), team = omp_get_num_threads();
        int64_t share = count / team, extra = count % team;
        int64_t begin = worker * share + wk_min(worker, extra),
                end = begin + share + (worker < extra);
        if (begin < end)
            task(job, begin, end, worker);
    }
}

void wick_set_threads(int threads) {
    omp_set_num_threads(threads < 1 ? 1 : threads);
}

int wick_threads(void) {
    return omp_get_max_threads();
}

int wick_processors(void) {
    return omp_get_num_procs();
}

/* GCC's OpenMP runtime would have the child wait for ever on threads that only the parent has.
 * With the pool gone beforehand, both processes start a new one when they need it. */
static void dismiss_pool(void) {
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(dismiss_pool, NULL, NULL);
}
