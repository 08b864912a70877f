/* A call in CUB's terms: one contiguous array, or contiguous segments at a fixed pitch. */
#ifndef KERNELS_ADAPTERS_CUB_SEGMENTS_H
#define KERNELS_ADAPTERS_CUB_SEGMENTS_H

#include "kernels/common/cuda_status.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct segments {
    bool whole; /* for DeviceReduce, not DeviceSegmentedReduce */
    const void *input;
    void *output;
    int64_t count;
    int64_t length;
    int64_t pitch;
} segments;

/* CUB's two-phase call: with no `storage` it only sets `size`. */
typedef cudaError_t cub_call(const assay_call *call, const segments *where, void *storage,
                             size_t *size);

/* Gives NULL for a call that it has no adapter for. */
typedef cub_call *cub_chooser(const assay_call *call, bool whole);

/* Unsupported if the layout is not segments or `choose` has nothing for it. */
assay_status cub_supports(assay_call *call, cub_chooser *choose, segments *where);
assay_status cub_workspace_size(assay_call *call, cub_chooser *choose);
assay_status cub_run(assay_call *call, cub_chooser *choose);

/* Reports CUB's version. */
assay_status cub_open(assay_session *session);

#ifdef __cplusplus
}
#endif

#endif
