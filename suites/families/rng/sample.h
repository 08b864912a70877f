/* Values read back from a generator, and the checks that need no reference. Each check returns
 * false with the cause in the verdict. */
#ifndef SUITES_FAMILIES_RNG_SAMPLE_H
#define SUITES_FAMILIES_RNG_SAMPLE_H

#include "reference/rng/law.h"
#include "suites/trial.h"

enum { SAMPLE_ORIGIN_SIZE = 96 };

typedef struct sample {
    law law;
    char origin[SAMPLE_ORIGIN_SIZE]; /* for findings, such as "seed 5, offset 0, size 64" */
    int64_t first;                   /* the index of values[0] in its output */
    int64_t count;
    void *values;
} sample;

static inline const void *sample_at(const sample *drawn, int64_t index) {
    return (const char *)drawn->values + (size_t)index * drawn->law.type->size;
}

static inline double sample_real(const sample *drawn, int64_t index) {
    return element_load_real(drawn->law.type, sample_at(drawn, index), 0);
}

static inline uint64_t sample_bits(const sample *drawn, int64_t index) {
    return element_load_bits(drawn->law.type, sample_at(drawn, index));
}

sample sample_part(const sample *drawn, int64_t first, int64_t count);

/* Reads the values from an output of the last call and checks that they are in range. */
bool sample_read(const sample *drawn, trial *run, int output);

/* Reports the value at `index`. `found` needs no `input` or `got`. */
bool sample_fail(const sample *drawn, int64_t index, trial *run, finding found,
                 const char *message);

/* Fails as `kind` if more than `allowed` values differ in any bit. */
bool samples_agree(const sample *got, const sample *want, int64_t allowed, trial *run,
                   const char *kind, const char *message);

/* Below a rate of 1, two sound Poisson streams are both mostly zeros. */
static inline bool samples_can_differ(const law *of) {
    return of->kind != LAW_POISSON || of->rate >= 1;
}

/* Fails as "same-stream" if more values are equal than chance allows: one in 512 and at least 8,
 * or a little over half of Poisson values. The law must satisfy samples_can_differ. */
bool samples_differ(const sample *left, const sample *right, trial *run, const char *message);

void sample_digest(const sample *drawn, trial *run);

#endif
