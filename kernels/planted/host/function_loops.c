/* Faults in the loop around a real or complex function: its launch, its layouts, and calls in
 * place. */
#include "kernels/planted/altered_call.h"

enum { OPERANDS_MAX = 4, GRID_LIMIT = 65535, VECTOR = 8 };

/* A call whose tensors may be altered. The outputs follow the inputs. */
typedef struct loop_call {
    assay_call call;
    int count;
    assay_tensor tensors[OPERANDS_MAX];
    int64_t shape[ALTERED_RANK_MAX];
    int64_t strides[OPERANDS_MAX][ALTERED_RANK_MAX];
} loop_call;

static void loop_start(loop_call *copy, const assay_call *call) {
    size_t bytes = (size_t)call->inputs->ndim * sizeof(int64_t);
    copy->call = *call;
    copy->count = call->input_count + call->output_count;
    memcpy(copy->shape, call->inputs->shape, bytes);
    for (int i = 0; i < copy->count; i++) {
        assay_tensor *tensor = &copy->tensors[i];
        *tensor = i < call->input_count ? call->inputs[i] : call->outputs[i - call->input_count];
        tensor->strides = memcpy(copy->strides[i], tensor->strides, bytes);
        tensor->shape = copy->shape;
    }
    copy->call.inputs = copy->tensors;
    copy->call.outputs = copy->tensors + call->input_count;
}

static bool has(const assay_call *call, const char *attribute) {
    return assay_attribute_find(call, attribute) != NULL;
}

/* Runs on part of the first axis. */
static assay_status run_part(const assay_target *sound, assay_call *call, int64_t first,
                             int64_t count) {
    loop_call copy;
    loop_start(&copy, call);
    copy.shape[0] = count;
    for (int i = 0; i < copy.count; i++) {
        assay_tensor *tensor = &copy.tensors[i];
        tensor->data = (char *)tensor->data + first * tensor->strides[0] * element_bytes(tensor);
    }
    return sound->run(&copy.call);
}

static assay_status run_at_most(const assay_target *sound, assay_call *call, int rank,
                                int64_t most) {
    return call->inputs->ndim == rank && call->inputs->shape[0] > most
               ? run_part(sound, call, 0, most)
               : sound->run(call);
}

static assay_status blocks_of_8(const assay_target *sound, assay_call *call) {
    return run_at_most(sound, call, 1, INT64_C(8) * GRID_LIMIT);
}

static assay_status blocks_of_64(const assay_target *sound, assay_call *call) {
    return run_at_most(sound, call, 1, INT64_C(64) * GRID_LIMIT);
}

static assay_status blocks_of_256(const assay_target *sound, assay_call *call) {
    return run_at_most(sound, call, 1, INT64_C(256) * GRID_LIMIT);
}

static assay_status block_for_each_row(const assay_target *sound, assay_call *call) {
    return run_at_most(sound, call, 2, GRID_LIMIT);
}

/* Gives a tensor the strides of a dense one. */
static assay_status run_as_dense(const assay_target *sound, assay_call *call, int which) {
    loop_call copy;
    loop_start(&copy, call);
    int64_t stride = 1;
    for (int axis = call->inputs->ndim - 1; axis >= 0; axis--) {
        copy.strides[which][axis] = stride;
        stride *= copy.shape[axis];
    }
    return sound->run(&copy.call);
}

/* From the first element to the last; 0 with a stride that is negative. */
static int64_t span_of(const assay_tensor *tensor) {
    int64_t span = 1;
    for (int axis = 0; axis < tensor->ndim; axis++) {
        if (tensor->strides[axis] < 0) {
            return 0;
        }
        span += (tensor->shape[axis] - 1) * tensor->strides[axis];
    }
    return span;
}

static assay_status dense_by_span(const assay_target *sound, assay_call *call) {
    return span_of(call->inputs) == assay_element_count(call->inputs) ? run_as_dense(sound, call, 0)
                                                                      : sound->run(call);
}

static assay_status dense_output(const assay_target *sound, assay_call *call) {
    return span_of(call->outputs) >= assay_element_count(call->outputs)
               ? run_as_dense(sound, call, call->input_count)
               : sound->run(call);
}

static assay_status scalar_by_one_stride(const assay_target *sound, assay_call *call) {
    loop_call copy;
    loop_start(&copy, call);
    if (call->input_count == 2 && copy.strides[1][0] == 0) {
        memset(copy.strides[1], 0, sizeof copy.strides[1]);
    }
    return sound->run(&copy.call);
}

static assay_status windows_merged(const assay_target *sound, assay_call *call) {
    const int64_t *strides = call->inputs->strides;
    if (call->inputs->ndim > 1 && strides[0] > 0 && strides[0] == strides[1]) {
        return run_as_dense(sound, call, 0);
    }
    return sound->run(call);
}

/* Harmless unless the call is in place. */
static assay_status tail_overlaps(const assay_target *sound, assay_call *call) {
    int64_t length = call->inputs->shape[0];
    if (!has_dense_vector(call) || length < VECTOR || length % VECTOR == 0) {
        return sound->run(call);
    }
    assay_status status = run_part(sound, call, 0, length - length % VECTOR);
    return status == ASSAY_OK ? run_part(sound, call, length - VECTOR, VECTOR) : status;
}

/* `x /= y` on a copy of x, which is made in the output. */
static assay_status copies_first(const assay_target *sound, assay_call *call) {
    if (has(call, "strided")) {
        return sound->run(call);
    }
    loop_call copy;
    loop_start(&copy, call);
    copy.tensors[0].data =
        memmove(call->outputs->data, call->inputs->data,
                (size_t)(assay_element_count(call->inputs) * element_bytes(call->inputs)));
    return sound->run(&copy.call);
}

static assay_status real_part_stored_early(const assay_target *sound, assay_call *call) {
    if (!has(call, "in_place") || has(call, "strided") || call->inputs->dtype.bits != 64) {
        return sound->run(call);
    }
    const float *z = call->inputs[0].data;
    const float *w = call->inputs[1].data;
    float *product = call->outputs->data;
    for (int64_t i = 0; i < 2 * assay_element_count(call->inputs); i += 2) {
        product[i] = (float)((double)z[i] * w[i] - (double)z[i + 1] * w[i + 1]);
        product[i + 1] = (float)((double)z[i] * w[i + 1] + (double)z[i + 1] * w[i]);
    }
    return ASSAY_OK;
}

static assay_status only_in_place(const assay_target *sound, assay_call *call) {
    assay_status status = sound->supports(call);
    return status == ASSAY_OK ? assay_promise(call, "in_place=always") : status;
}

static assay_status over_the_input(const assay_target *sound, assay_call *call) {
    loop_call copy;
    loop_start(&copy, call);
    if (!has(call, "over_second")) {
        copy.tensors[call->input_count].data = call->inputs->data;
    }
    return sound->run(&copy.call);
}

PLANTED_FAULTS(function_loops) = {
    {"map-grid-of-8", "launch limit", "rmath.sqrt", "launches at most 65535 blocks of 8",
     .run = blocks_of_8},
    {"map-grid-of-64", "launch limit", "rmath.log", "launches at most 65535 blocks of 64",
     .run = blocks_of_64},
    {"map-grid-of-256", "launch limit", "rmath.exp", "launches at most 65535 blocks of 256",
     .run = blocks_of_256},
    {"pair-grid-of-256", "launch limit", "rmath.hypot",
     "launches at most 65535 blocks of 256 pairs", .run = blocks_of_256},
    {"map-grid-of-rows", "launch limit", "rmath.exp", "takes at most 65535 rows of a matrix",
     .run = block_for_each_row},
    {"complex-grid-of-64", "launch limit", "cmath.exp", "launches at most 65535 blocks of 64",
     .run = blocks_of_64},
    {"map-dense-by-span", "layout", "rmath.log", "takes an input with no gaps for row-major",
     .run = dense_by_span},
    {"map-dense-output", "layout", "cmath.abs", "ignores the strides of the output",
     .run = dense_output},
    {"map-scalar-by-stride", "layout", "rmath.divide",
     "takes a second input that is broadcast along one axis for a scalar",
     .run = scalar_by_one_stride},
    {"map-windows-merged", "layout", "rmath.exp", "takes sliding windows for dense rows",
     .run = windows_merged},
    {"map-tail-overlaps", "in place", "rmath.sin",
     "ends with a whole vector that overlaps the one before", .run = tail_overlaps},
    {"divide-copies-first", "in place", "rmath.divide",
     "copies the dividend to the output before it reads the divisor", .run = copies_first},
    {"real-part-stored-early", "in place", "cmath.mul",
     "reads its input again after it has stored the real part", .run = real_part_stored_early},
    {"only-in-place", "sound", "rmath.exp", "is right: it overwrites its input, and says so",
     .run = over_the_input, .supports = only_in_place},
    {0},
};
