/* All of the rng part of `native` and `cpu` but the loop that fills an output. */
#ifndef KERNELS_COMMON_PHILOX_GENERATOR_H
#define KERNELS_COMMON_PHILOX_GENERATOR_H

#include "kernels/common/philox_fill.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PHILOX_ATTRIBUTES "generator ordering seed offset mean stddev rate calls blocks steps"

typedef assay_status philox_filler(assay_call *call, const philox_fill *fill);

assay_status philox_supports(assay_call *call);

/* Takes the steps of the call, and gives each one's status as cuRAND would. */
assay_status philox_run(assay_call *call, philox_filler *filler, int32_t statuses[RNG_STEPS_MAX]);

#ifdef __cplusplus
}
#endif

#endif
