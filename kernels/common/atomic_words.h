/* The parts of complex cells as words of 32 or 64 bits, for atomics on the CPU. */
#ifndef KERNELS_COMMON_ATOMIC_WORDS_H
#define KERNELS_COMMON_ATOMIC_WORDS_H

#include "kernels/common/atomic_job.h"

#include <math.h>

static inline void *word_at(const atomic_job *job, const void *array, int64_t index, int part) {
    return (char *)array + (2 * index + part) * (job->wide ? 8 : 4);
}

static inline uint64_t word_load(const atomic_job *job, const void *word) {
    return job->wide ? __atomic_load_n((const uint64_t *)word, __ATOMIC_RELAXED)
                     : __atomic_load_n((const uint32_t *)word, __ATOMIC_RELAXED);
}

static inline void word_store(const atomic_job *job, void *word, uint64_t bits) {
    if (job->wide) {
        __atomic_store_n((uint64_t *)word, bits, __ATOMIC_RELAXED);
    } else {
        __atomic_store_n((uint32_t *)word, (uint32_t)bits, __ATOMIC_RELAXED);
    }
}

/* Compare-and-swap. Returns what it found. */
static inline uint64_t word_swap(const atomic_job *job, void *word, uint64_t expected,
                                 uint64_t desired) {
    return job->wide ? __sync_val_compare_and_swap((uint64_t *)word, expected, desired)
                     : __sync_val_compare_and_swap((uint32_t *)word, (uint32_t)expected,
                                                   (uint32_t)desired);
}

typedef union word_view {
    uint64_t bits;
    double wide;
    float narrow;
} word_view;

static inline double word_value(const atomic_job *job, uint64_t bits) {
    word_view word = {bits};
    return job->wide ? word.wide : word.narrow;
}

static inline uint64_t word_of(const atomic_job *job, double value) {
    word_view word = {0};
    if (job->wide) {
        word.wide = value;
    } else {
        word.narrow = (float)value;
    }
    return word.bits;
}

/* Whether min or max replaces the cell. NaN wins, and -0 is less than +0. */
static inline bool operand_wins(update_kind kind, double cell, double operand) {
    if (isnan(cell) || isnan(operand)) {
        return !isnan(cell);
    }
    bool is_max = kind == UPDATE_MAX;
    return cell == operand ? (signbit(cell) != 0) == is_max : (operand > cell) == is_max;
}

/* What the update at `index` makes of a part that holds `found`. */
static inline uint64_t word_updated(const atomic_job *job, uint64_t found, int64_t index,
                                    int part) {
    uint64_t operand = word_load(job, word_at(job, job->operands, index, part));
    switch (job->kind) {
    case UPDATE_ADD:
        return word_of(job, word_value(job, found) + word_value(job, operand));
    case UPDATE_SUB:
        return word_of(job, word_value(job, found) - word_value(job, operand));
    case UPDATE_EXCHANGE:
        return operand;
    case UPDATE_CAS:
        return found == word_load(job, word_at(job, job->expected, index, part)) ? operand : found;
    default:
        return operand_wins(job->kind, word_value(job, found), word_value(job, operand)) ? operand
                                                                                         : found;
    }
}

/* Makes the update at `index` of one part, atomically, and returns what it found. The loop compares
 * bits: a NaN equals no number, itself included. */
static inline uint64_t word_update(const atomic_job *job, void *word, int64_t index, int part) {
    uint64_t found = word_load(job, word);
    for (;;) {
        uint64_t desired = word_updated(job, found, index, part);
        uint64_t seen = desired == found ? found : word_swap(job, word, found, desired);
        if (seen == found) {
            return found;
        }
        found = seen;
    }
}

#endif
