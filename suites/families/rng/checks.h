/* What the key `check` chooses among. Each leaves its result in the verdict. */
#ifndef SUITES_FAMILIES_RNG_CHECKS_H
#define SUITES_FAMILIES_RNG_CHECKS_H

#include "reference/rng/stream.h"
#include "suites/case.h"
#include "suites/families/rng/request.h"

typedef struct rng_case {
    request asked;
    bool has_size;
    bool has_other_seed;
    uint64_t other_seed;
} rng_case;

typedef void rng_check(const rng_case *subject, trial *run);

/* values.c */
rng_check check_values, check_lengths, check_ends;

/* properties.c */
rng_check check_repeat, check_seeds, check_offset, check_split, check_geometry, check_host;

/* statistics.c */
rng_check check_statistics;

/* bits.c */
rng_check check_bits;

/* repeats.c */
rng_check check_successive, check_period;

typedef struct repeat_count {
    int64_t probes;
    int64_t repeated;
    int64_t allowed;  /* by chance */
    int64_t position; /* of the first probe that is a repeat */
    int64_t earlier;  /* where it was before */
} repeat_count;

/* Cuts a sample into probes of `length` values, or if that is 0 of enough to be rare, and counts
 * those that occur earlier too. False if there is no memory. */
bool sample_count_repeats(const sample *drawn, int length, trial *run, repeat_count *found);

/* Fails the case if runs of one seed's values occur anywhere among those of another. */
bool samples_are_apart(const sample *one, const sample *other, trial *run);

/* The operation `script`: any sequence of calls, with the status of each. */

bool settle_script(test_case *subject, problem *why);
void check_script(const test_case *subject, trial *run);

/* Holds a request's output against our own generators, where one of them defines it. */

/* The limit on the error of normal and log-normal values, as gaussian_error measures it.
 * Rounding an angle of up to 2 pi three times costs up to 7 epsilons, and a GPU's sine unit 4 to 8
 * more; the logarithm, the root and the products add 3. */
#define GAUSSIAN_LIMIT 24.0

typedef struct oracle {
    const request *asked;
    bool applies;
    stream source;
    const uint64_t *directions; /* a row for each dimension */
    void *expected;             /* room for `capacity` values of the reference */
    double worst_error;
} oracle;

/* Asks the target about the request and, for Sobol, fetches its direction numbers, so it comes
 * before the request's call. `capacity` is the size of the largest sample to be judged. */
bool oracle_open(oracle *opened, const request *asked, int64_t capacity, trial *run);

/* Needs an oracle that applies. */
bool oracle_judge(oracle *truth, const sample *drawn, trial *run);

#endif
