#ifndef KERNELS_ADAPTERS_CUB_ARGMAX_ARGMAX_H
#define KERNELS_ADAPTERS_CUB_ARGMAX_ARGMAX_H

#include "kernels/adapters/cub/segments.h"

#ifdef __cplusplus
extern "C" {
#endif

cub_chooser cub_argmax; /* and argmin */

/* Whether the whole-array call has a 64-bit count and index, as it does from CUB 2.8. */
bool cub_argmax_is_wide(void);

#ifdef __cplusplus
}
#endif

#endif
