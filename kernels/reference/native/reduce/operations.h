/* Each gives the kernels for the call's dtypes, or NULL if there are none. */
#ifndef KERNELS_REFERENCE_NATIVE_REDUCE_OPERATIONS_H
#define KERNELS_REFERENCE_NATIVE_REDUCE_OPERATIONS_H

#include "kernels/reference/native/fold/part.h"

#ifdef __cplusplus
extern "C" {
#endif

const fold_kernels *sum_kernels(assay_dtype input, assay_dtype output);
const fold_kernels *product_kernels(assay_dtype dtype);
const fold_kernels *extreme_kernels(assay_dtype dtype); /* min and max */
const fold_kernels *xor_kernels(assay_dtype dtype);

/* sum_exact has a kernel of its own, and needs no workspace. */
assay_status exact_supports(assay_call *call);
assay_status exact_run(assay_call *call);

#ifdef __cplusplus
}
#endif

#endif
