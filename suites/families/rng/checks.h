/* What the key `check` chooses among. Each leaves its result in the verdict. */
#ifndef SUITES_FAMILIES_RNG_CHECKS_H
#define SUITES_FAMILIES_RNG_CHECKS_H

#include "suites/families/rng/request.h"

typedef struct rng_case {
    request asked;
    bool has_other_seed;
    uint64_t other_seed;
} rng_case;

typedef void rng_check(const rng_case *subject, trial *run);

/* values.c */
rng_check check_values, check_lengths;

/* properties.c */
rng_check check_repeat, check_seeds, check_offset, check_split, check_geometry, check_host;

/* statistics.c */
rng_check check_statistics;

#endif
