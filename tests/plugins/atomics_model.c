/* Atomics on one thread that plays all the others, in an order chosen by the options.
 *
 *     order=shuffled|serial   threads take turns at random (the default), or one after another
 *     quirk=flush|fmax|unwritten|lose-one
 *     promise=NAME=VALUE */
#include "kernels/common/atomic_threads.h"

#include <float.h>
#include <stdlib.h>

enum { OPTION_SIZE = 64 };

typedef struct model {
    char order[OPTION_SIZE];
    char quirk[OPTION_SIZE];
    char promise[OPTION_SIZE];
    uint64_t random;
} model;

static assay_status open_model(assay_session *session) {
    model *state = calloc(1, sizeof *state);
    if (state == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    option_find(session->options, "order", state->order, OPTION_SIZE);
    option_find(session->options, "quirk", state->quirk, OPTION_SIZE);
    option_find(session->options, "promise", state->promise, OPTION_SIZE);
    session->state = state;
    return ASSAY_OK;
}

static assay_status supports(assay_call *call) {
    atomic_job job = atomic_job_of(call);
    if (job.whole && job.kind == UPDATE_CAS) {
        return ASSAY_UNSUPPORTED;
    }
    return assay_promise(call, "%s", ((const model *)call->state)->promise);
}

static void update(const model *state, const atomic_job *job, int64_t index, int part) {
    void *word = word_at(job, job->cells, index % job->cell_count * job->cell_stride, part);
    uint64_t found = word_load(job, word);
    uint64_t left = word_updated(job, found, index, part);
    double value = word_value(job, left);
    if (strcmp(state->quirk, "flush") == 0 && fabs(value) < (job->wide ? DBL_MIN : FLT_MIN)) {
        left = word_of(job, copysign(0, value));
    } else if (strcmp(state->quirk, "fmax") == 0) {
        uint64_t operand = word_load(job, word_at(job, job->operands, index, part));
        left = word_of(job, fmax(word_value(job, found), word_value(job, operand)));
    } else if (strcmp(state->quirk, "lose-one") == 0 && index == 0) {
        left = found;
    }
    word_store(job, word, left);
    if (strcmp(state->quirk, "unwritten") != 0) {
        word_store(job, word_at(job, job->old, index, part), found);
    }
}

/* `next_step` has room for each thread. */
static void play(model *state, const atomic_job *job, int part, int64_t *next_step) {
    memset(next_step, 0, (size_t)job->thread_count * sizeof *next_step);
    bool serial = strcmp(state->order, "serial") == 0;
    for (int64_t turn = 0; turn < job->thread_count * job->step_count; turn++) {
        state->random = state->random * UINT64_C(6364136223846793005) + 1;
        int64_t thread =
            serial ? turn / job->step_count : (int64_t)(state->random >> 33) % job->thread_count;
        while (next_step[thread] == job->step_count) {
            thread = (thread + 1) % job->thread_count;
        }
        int64_t first = (thread * job->step_count + next_step[thread]++) * job->cell_count;
        for (int64_t cell = 0; cell < job->cell_count; cell++) {
            update(state, job, first + cell, part);
        }
    }
}

/* Each part gets an order of its own, so pairs tear. */
static assay_status run(assay_call *call) {
    atomic_job job = atomic_job_of(call);
    int64_t *next_step = malloc((size_t)job.thread_count * sizeof *next_step);
    if (next_step == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    for (int part = job.first_part; part <= job.last_part; part++) {
        play(call->state, &job, part, next_step);
    }
    free(next_step);
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {
        .size = sizeof table,
        .abi = ASSAY_ABI,
        .name = "model",
        .memory = ASSAY_HOST,
        .families = "atomics",
        .attributes = ATOMIC_JOB_ATTRIBUTES,
        .open = open_model,
        .close = free,
        .supports = supports,
        .run = run,
    };
    return &table;
}
