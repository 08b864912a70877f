#ifndef KERNELS_REFERENCE_NATIVE_ARGMAX_ARGMAX_H
#define KERNELS_REFERENCE_NATIVE_ARGMAX_ARGMAX_H

#include "kernels/reference/native/fold/part.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kernels of argmax and argmin, or NULL for a dtype with no order. */
const fold_kernels *argmax_kernels(assay_dtype dtype);

#ifdef __cplusplus
}
#endif

#endif
