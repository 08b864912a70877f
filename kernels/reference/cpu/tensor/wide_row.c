#include "kernels/reference/cpu/tensor/wide_row.h"

#include <stdlib.h>

/* Fewer elements than this are not worth another thread. */
enum { PARALLEL_ELEMENTS = 1 << 16, NO_AXIS = -1 };

static int row_axis(const assay_call *call, const assay_tensor *tensor) {
    return assay_op_is(call, "tensor.index_add") ? 0 : tensor->ndim - 1;
}

/* The element at a row-major position among all the axes but `skipped`. */
static char *element_at(const assay_tensor *tensor, int skipped, int64_t position) {
    int64_t offset = 0;
    for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
        if (axis != skipped) {
            offset += position % tensor->shape[axis] * tensor->strides[axis];
            position /= tensor->shape[axis];
        }
    }
    return (char *)tensor->data + offset * (tensor->dtype.bits / 8);
}

int64_t wide_row_longest(const assay_call *call) {
    int64_t longest = 1;
    for (int i = 0; i < call->input_count; i++) {
        const assay_tensor *input = &call->inputs[i];
        int64_t length = input->ndim > 0 ? input->shape[row_axis(call, input)] : 1;
        longest = length > longest ? length : longest;
    }
    return longest;
}

double *wide_row_load(const wide_row *row, int input, int64_t index) {
    const assay_tensor *tensor = &row->call->inputs[input];
    int axis = row_axis(row->call, tensor);
    lanes_load(tensor->dtype, element_at(tensor, axis, index), tensor->strides[axis],
               (int)tensor->shape[axis], 0, row->room[input]);
    return &row->room[input]->real;
}

int64_t wide_row_integer(const wide_row *row, int input, int64_t position) {
    return *(const int64_t *)element_at(&row->call->inputs[input], NO_AXIS, position);
}

static void store(const wide_row *row) {
    const assay_tensor *output = row->call->outputs;
    bool reduced = output->ndim < row->call->inputs->ndim;
    int axis = reduced ? NO_AXIS : row_axis(row->call, output);
    int count = reduced ? 1 : (int)output->shape[axis];
    lanes_settle_nans(output->dtype, row->room[0], count);
    lanes_store(output->dtype, element_at(output, axis, row->index),
                reduced ? 0 : output->strides[axis], count, row->room[0]);
}

assay_status wide_row_each(assay_call *call, row_kernel *kernel) {
    const assay_tensor *first = call->inputs;
    int along = row_axis(call, first);
    int64_t count = 1;
    for (int axis = 0; axis < first->ndim; axis++) {
        count *= axis == along ? 1 : first->shape[axis];
    }
    int64_t longest = wide_row_longest(call);
    bool short_of_memory = false;
#pragma omp parallel if (count > 1 && count * longest > PARALLEL_ELEMENTS)                         \
    reduction(||                                                                                   \
              : short_of_memory)
    {
        lane *room = malloc((size_t)((call->input_count + 1) * longest) * sizeof *room);
        wide_row row = {.call = call, .n = first->shape[along], .scratch = (double *)room};
        short_of_memory = room == NULL;
        for (int i = 0; room != NULL && i < call->input_count; i++) {
            row.room[i] = room + (i + 1) * longest;
        }
#pragma omp for
        for (int64_t index = 0; index < count; index++) {
            if (room != NULL) {
                row.index = index;
                row.x = wide_row_load(&row, 0, index);
                kernel(&row);
                store(&row);
            }
        }
        free(room);
    }
    return short_of_memory ? assay_explain(call, ASSAY_UNAVAILABLE, "has no memory for a row")
                           : ASSAY_OK;
}
