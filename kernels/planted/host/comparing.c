/* Faults in how values are compared: ties, NaN, signs and subnormals. */
#include "kernels/planted/altered_call.h"

#include <math.h>
#include <stdlib.h>

static bool has_f32_vector(const assay_call *call) {
    return has_dense_vector(call) && assay_dtype_is(call->inputs, ASSAY_FLOAT, 32);
}

static assay_status let_last_index_win(const assay_target *sound, assay_call *call) {
    if (!has_dense_vector(call) || assay_attribute_find(call, "order") != NULL) {
        return sound->run(call);
    }
    altered_call copy;
    altered_start(&copy, call);
    int64_t last = copy.shape[0] - 1;
    copy.input.data = (char *)copy.input.data + last * element_bytes(&copy.input);
    copy.strides[0] = -1;
    assay_status status = sound->run(&copy.call);
    int64_t *index = call->outputs->data;
    *index = last - *index;
    return status;
}

static assay_status compare_with_bare_greater(const assay_target *sound, assay_call *call) {
    if (!has_f32_vector(call) || !assay_op_is(call, "argmax.argmax")) {
        return sound->run(call);
    }
    const float *values = call->inputs->data;
    int64_t best = 0;
    for (int64_t i = 1; i < call->inputs->shape[0]; i++) {
        best = values[i] > values[best] ? i : best;
    }
    *(int64_t *)call->outputs->data = best;
    return ASSAY_OK;
}

static assay_status order_by_bits(const assay_target *sound, assay_call *call) {
    altered_call copy;
    altered_start(&copy, call);
    if (assay_op_is(call, "argmax.argmax") && copy.input.dtype.code == ASSAY_FLOAT) {
        copy.input.dtype.code = ASSAY_INT;
    }
    return sound->run(&copy.call);
}

static assay_status flush_inputs(const assay_target *sound, assay_call *call) {
    if (!has_f32_vector(call)) {
        return sound->run(call);
    }
    altered_call copy;
    altered_start(&copy, call);
    const float *values = call->inputs->data;
    float *flushed = calloc((size_t)copy.shape[0] + 1, sizeof *flushed);
    if (flushed == NULL) {
        return assay_explain(call, ASSAY_UNAVAILABLE, "no memory for a copy of the input");
    }
    for (int64_t i = 0; i < copy.shape[0]; i++) {
        flushed[i] = fpclassify(values[i]) == FP_SUBNORMAL ? copysignf(0, values[i]) : values[i];
    }
    copy.input.data = flushed;
    assay_status status = sound->run(&copy.call);
    free(flushed);
    return status;
}

PLANTED_FAULTS(comparing) = {
    {"last-index-wins", "ties, NaN", "argmax", "the last of equal extremes wins",
     .run = let_last_index_win},
    {"bare-greater", "ties, NaN", "argmax", "a bare > passes over every NaN but a leading one",
     .run = compare_with_bare_greater},
    {"order-by-bits", "ties, NaN", "argmax", "floats are compared as signed integers",
     .run = order_by_bits},
    {"reduce-flushes", "subnormals", "reduce", "subnormal inputs count as zero, undeclared",
     .run = flush_inputs},
    {"argmax-flushes", "subnormals", "argmax", "subnormal inputs count as zero, undeclared",
     .run = flush_inputs},
    {0},
};
