/* Faults in how values are compared: ties, NaN, signs, subnormals and precision. */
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

/* An element of a dense vector of i32, i64 or f64, as a float type with fewer digits holds it. */
static double narrowed(const assay_tensor *input, int64_t index) {
    if (input->dtype.code == ASSAY_FLOAT) {
        return (float)((const double *)input->data)[index];
    }
    return input->dtype.bits == 32 ? (float)((const int32_t *)input->data)[index]
                                   : (double)((const int64_t *)input->data)[index];
}

static assay_status compare_narrowed(const assay_target *sound, assay_call *call) {
    const assay_tensor *input = call->inputs;
    bool gives_index = assay_op_is(call, "argmax.argmax");
    bool narrows = assay_dtype_is(input, ASSAY_INT, 32) || assay_dtype_is(input, ASSAY_INT, 64) ||
                   assay_dtype_is(input, ASSAY_FLOAT, 64);
    if (!(gives_index || assay_op_is(call, "reduce.max")) || !narrows || !has_dense_vector(call) ||
        has_start(call) || input->shape[0] == 0) {
        return sound->run(call);
    }
    int64_t best = 0;
    for (int64_t i = 1; i < input->shape[0] && !isnan(narrowed(input, best)); i++) {
        best = narrowed(input, i) <= narrowed(input, best) ? best : i;
    }
    const void *winner = (const char *)input->data + best * element_bytes(input);
    memcpy(call->outputs->data, gives_index ? &best : winner, (size_t)element_bytes(call->outputs));
    return ASSAY_OK;
}

static assay_status promise_nothing(const assay_target *sound, assay_call *call) {
    (void)sound;
    return has_f32_vector(call) ? ASSAY_OK : ASSAY_UNSUPPORTED;
}

static assay_status store_unless_nan(const assay_target *sound, assay_call *call) {
    if (!assay_dtype_is(call->outputs, ASSAY_FLOAT, 32) || call->outputs->ndim > 0) {
        return sound->run(call);
    }
    float before = 0;
    memcpy(&before, call->outputs->data, sizeof before);
    assay_status status = sound->run(call);
    if (isnan(*(const float *)call->outputs->data)) {
        memcpy(call->outputs->data, &before, sizeof before);
    }
    return status;
}

static assay_status leave_sentinel_index(const assay_target *sound, assay_call *call) {
    const float *values = call->inputs->data;
    int64_t nans = 0;
    while (nans < call->inputs->shape[0] && isnan(values[nans])) {
        nans++;
    }
    assay_status status = sound->run(call);
    if (nans == call->inputs->shape[0]) {
        *(int64_t *)call->outputs->data = -1;
    }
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
    {"max-compares-narrow", "ties, NaN", "reduce", "i32 and f64 are compared as f32, i64 as f64",
     .run = compare_narrowed},
    {"argmax-compares-narrow", "ties, NaN", "argmax", "i32 and f64 are compared as f32, i64 as f64",
     .run = compare_narrowed},
    {"nan-not-stored", "ties, NaN", "reduce", "a result of NaN is not written",
     .run = store_unless_nan},
    {"nan-not-stored-unpromised", "ties, NaN", "reduce", "likewise, with no promise about NaN",
     .run = store_unless_nan, .supports = promise_nothing},
    {"sentinel-index", "ties, NaN", "argmax", "a row of NaNs gives -1, with no promise about NaN",
     .run = leave_sentinel_index, .supports = promise_nothing},
    {0},
};
