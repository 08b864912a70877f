/* What the files of the targets `curand` and `curand-host` share. */
#ifndef KERNELS_ADAPTERS_CURAND_ADAPTER_H
#define KERNELS_ADAPTERS_CURAND_ADAPTER_H

#include "kernels/common/rng_script.h"

#include <curand.h>

typedef struct curand_generator {
    curandGenerator_t handle; /* NULL when there is none */
    bool on_host;
    cudaStream_t stream;
} curand_generator;

/* CURAND_RNG_TEST for a name that cuRAND lacks. */
curandRngType_t generator_type(const char *name);

/* Makes the step's call to cuRAND. A generating step writes to `output`. */
curandStatus_t generator_step(curand_generator *state, const rng_step *step, void *output);

/* Writes, for each dimension of a Sobol generator, its direction numbers and scrambling constant.
 */
curandStatus_t generator_directions(curandRngType_t type, int64_t dimensions, uint64_t *rows);

/* The part's `supports`. */
assay_status adapter_supports(assay_call *call);

/* Whether the call is served by a host generator. */
bool adapter_on_host(const assay_call *call);

/* Copies from the host to the target's memory, and waits. Each target defines its own. */
assay_status adapter_deliver(assay_call *call, void *destination, const void *source, size_t size);

#endif
