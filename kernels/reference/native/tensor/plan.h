/* Chooses the kernel and the launch shape for a call of a row operation. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_PLAN_H
#define KERNELS_REFERENCE_NATIVE_TENSOR_PLAN_H

#include "kernels/reference/native/tensor/tiling.h"

typedef struct row_offer {
    const char *name;
    const row_kernels *kernels;
    int weights;
    bool reduces;
    bool scans;
    bool gathers_twice; /* its summary takes two passes over the elements */
    const char *parameter;
    double fallback;
} row_offer;

/* False unless one stride leads from each row to the next. */
bool row_matrix_of(const assay_tensor *tensor, int batch_rank, row_matrix *matrix);

row_tiling row_plan(const assay_call *call, const row_offer *offer);

/* These two hold for whichever kernel the call's addresses lead to. */
int row_plan_depth(const assay_call *call, const row_offer *offer);
size_t row_plan_workspace(const assay_call *call, const row_offer *offer);

#endif
