/* What the reduce and argmax parts share: their state, and the way from a call to its kernels. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_PART_H
#define KERNELS_REFERENCE_NATIVE_FOLD_PART_H

#include "kernels/common/cuda_status.h"
#include "kernels/reference/native/fold/schedule.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { FOLD_SCRATCH_BYTES = 1024 };

/* Calls that share a state must be ordered, as they are on one stream. */
typedef struct fold_state {
    int multiprocessors;
    /* Device memory that is all zeros between calls. The workspace is dirty, and clearing it
     * would take a launch. */
    void *scratch;
} fold_state;

/* The kernels of one operation on one dtype. */
typedef struct fold_kernels {
    int partial_size;
    bool indexed;
    int (*occupancy)(fold_kernel kernel, int threads); /* leaves any error as CUDA's last */
    cudaError_t (*launch)(const assay_call *call, const fold_schedule *schedule);
} fold_kernels;

assay_status fold_open(assay_session *session);
void fold_close(void *state);

/* Unsupported if `kernels` is NULL or the tensor is beyond them. */
assay_status fold_schedule_call(assay_call *call, const fold_kernels *kernels,
                                fold_schedule *schedule);
assay_status fold_workspace_size(assay_call *call, const fold_kernels *kernels);
assay_status fold_run(assay_call *call, const fold_kernels *kernels);

#ifdef __cplusplus
}
#endif

#endif
