/* Shares a long run of terms among the threads, in stretches that their number does not change. */
#ifndef REFERENCE_FORMULA_STRETCHES_H
#define REFERENCE_FORMULA_STRETCHES_H

#include "reference/formula/evaluation.h"

typedef struct stretch_job {
    int64_t length;   /* of the run */
    int64_t results;  /* how many states it adds to */
    int64_t shortest; /* stretch that is worth a thread */
    const void *context;
    void *(*start)(const void *context); /* states of nothing */
    void (*take)(formula_evaluator *evaluator, const void *context, int64_t first, int64_t count,
                 void *states);
    void (*join)(const void *context, void *states, void *later); /* and frees `later` */
} stretch_job;

/* Takes all of the run into `states`. */
void stretches_take(formula_evaluator *evaluator, const stretch_job *job, void *states);

#endif
