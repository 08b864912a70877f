#ifndef KERNELS_ADAPTERS_CUB_REDUCE_OPERATIONS_H
#define KERNELS_ADAPTERS_CUB_REDUCE_OPERATIONS_H

#include "kernels/adapters/cub/segments.h"

#ifdef __cplusplus
extern "C" {
#endif

cub_chooser cub_sum;
cub_chooser cub_extreme;  /* min and max */
cub_chooser cub_operator; /* product and xor, which have no entry point of their own */

#ifdef __cplusplus
}
#endif

#endif
