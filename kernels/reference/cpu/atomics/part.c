/* Atomics on real threads. A CPU has no float atomics, so every operation is a CAS loop. */
#include "kernels/common/atomic_threads.h"

#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_16
__extension__ typedef unsigned __int128 widest_word;
#else
typedef uint64_t widest_word;
#endif

static void update_parts(const atomic_job *job, void *cell, int64_t index, void *context) {
    (void)context;
    for (int part = job->first_part; part <= job->last_part; part++) {
        uint64_t found = word_update(job, word_at(job, cell, 0, part), index, part);
        word_store(job, word_at(job, job->old, index, part), found);
    }
}

static size_t part_bits(const atomic_job *job) {
    return job->wide ? 4 * sizeof(widest_word) : 32;
}

static widest_word pair_of(const atomic_job *job, uint64_t real, uint64_t imaginary) {
    return (widest_word)imaginary << part_bits(job) | real;
}

/* The two loads are not one: for a cell, the result is only a guess. */
static widest_word pair_load(const atomic_job *job, const void *array, int64_t index) {
    return pair_of(job, word_load(job, word_at(job, array, index, 0)),
                   word_load(job, word_at(job, array, index, 1)));
}

static widest_word pair_swap(const atomic_job *job, void *cell, widest_word expected,
                             widest_word desired) {
    return job->wide ? __sync_val_compare_and_swap((widest_word *)cell, expected, desired)
                     : __sync_val_compare_and_swap((uint64_t *)cell, (uint64_t)expected,
                                                   (uint64_t)desired);
}

static widest_word pair_updated(const atomic_job *job, widest_word found, int64_t index) {
    uint64_t real = job->wide ? (uint64_t)found : (uint32_t)found;
    uint64_t imaginary = (uint64_t)(found >> part_bits(job));
    return pair_of(job, word_updated(job, real, index, 0), word_updated(job, imaginary, index, 1));
}

static void update_whole(const atomic_job *job, void *cell, int64_t index, void *context) {
    (void)context;
    widest_word found = 0;
    if (job->kind == UPDATE_CAS) {
        found = pair_swap(job, cell, pair_load(job, job->expected, index),
                          pair_load(job, job->operands, index));
    } else {
        widest_word guess = 0;
        found = pair_load(job, cell, 0);
        do {
            guess = found;
            found = pair_swap(job, cell, guess, pair_updated(job, guess, index));
        } while (found != guess);
    }
    memcpy(word_at(job, job->old, index, 0), &found, part_bits(job) / 4);
}

static assay_status supports(assay_call *call) {
    atomic_job job = atomic_job_of(call);
    if (job.kind == UPDATE_UNKNOWN) {
        return ASSAY_UNSUPPORTED;
    }
    if (job.shared) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "a CPU has no shared memory");
    }
    if (job.whole && job.wide && sizeof(widest_word) < 16) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "this CPU has no 128-bit compare-and-swap");
    }
    return assay_promise(call, "subnormals=keep nan=propagate zeros=ordered pair=%s",
                         job.whole ? "atomic" : "torn");
}

static assay_status run(assay_call *call) {
    atomic_job job = atomic_job_of(call);
    return atomic_threads_run(call, &job, job.whole ? update_whole : update_parts, NULL);
}

TARGET_PART(atomics) = {
    .name = "atomics",
    .attributes = ATOMIC_JOB_ATTRIBUTES,
    .supports = supports,
    .run = run,
};
