/* Any call of the rng family as a list of steps, so that a target needs only one interpreter. */
#ifndef KERNELS_COMMON_RNG_SCRIPT_H
#define KERNELS_COMMON_RNG_SCRIPT_H

#include "kernels/common/parts.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { RNG_STEPS_MAX = 64, RNG_NAME_SIZE = 32 };

/* Those up to RNG_POISSON fill an output. */
typedef enum rng_action {
    RNG_RAW,
    RNG_UNIFORM,
    RNG_NORMAL,
    RNG_LOGNORMAL,
    RNG_POISSON,
    RNG_CREATE,
    RNG_DESTROY,
    RNG_VERSION,
    RNG_SEED,
    RNG_OFFSET,
    RNG_ORDERING,
    RNG_DIMENSIONS,
    RNG_ACTION_COUNT
} rng_action;

typedef struct rng_step {
    rng_action action;
    char name[RNG_NAME_SIZE]; /* of a generator or an ordering */
    uint64_t number;          /* a seed, an offset or dimensions */
    double mean;
    double stddev;
    double rate;
    const assay_tensor *output; /* NULL unless the step fills one */
} rng_step;

/* The first step creates the generator. */
typedef struct rng_script {
    rng_step steps[RNG_STEPS_MAX];
    int count;
    /* Takes each step's status in `rng.script`. NULL in other calls, where all must succeed. */
    const assay_tensor *statuses;
} rng_script;

/* False if the operation or one of its steps is unknown. */
bool rng_script_read(const assay_call *call, rng_script *script);

#ifdef __cplusplus
}
#endif

#endif
