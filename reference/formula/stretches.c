#include "reference/formula/stretches.h"

enum { STRETCHES_MIN = 16, STRETCHES_MAX = 128 };

void stretches_take(formula_evaluator *evaluator, const stretch_job *job, void *states) {
    int64_t length = job->length;
    int64_t stretches = lesser_count(length / job->shortest, STRETCHES_MAX);
    if (stretches < STRETCHES_MIN || job->results > TILE_SIZE || evaluator->settings.with_mpfr ||
        evaluator->is_helper) {
        job->take(evaluator, job->context, 0, length, states);
        return;
    }
    /* After the first term, the sums on which all of them depend are known to every thread. */
    job->take(evaluator, job->context, 0, 1, states);
    void *parts[STRETCHES_MAX];
#pragma omp parallel
    {
        /* One thread goes on with the evaluator itself, which may remember some of the terms. */
        bool forks = true;
#pragma omp master
        forks = false;
        formula_evaluator *mine = forks ? formula_evaluator_fork(evaluator) : evaluator;
#pragma omp barrier
        mine->is_helper = true;
#pragma omp for schedule(static) nowait
        for (int64_t i = 0; i < stretches; i++) {
            int64_t first = i > 0 ? length * i / stretches : 1;
            parts[i] = job->start(job->context);
            job->take(mine, job->context, first, length * (i + 1) / stretches - first, parts[i]);
        }
        formula_evaluator_free(forks ? mine : NULL);
    }
    evaluator->is_helper = false;
    for (int64_t i = 0; i < stretches; i++) {
        job->join(job->context, states, parts[i]);
    }
}
