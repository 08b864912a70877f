/* Faults in where the tensor operations read and write. Most alter a copy of the call. */
#include "kernels/planted/altered_call.h"
#include "kernels/planted/host/tensor_fault.h"

enum { OUTPUT = WIDE_ROW_INPUTS_MAX, GRID_MAX = 65535, VECTOR_BYTES = 16 };

typedef struct tensor_call_copy {
    assay_call call;
    assay_tensor tensors[OUTPUT + 1];
    int64_t shapes[OUTPUT + 1][ALTERED_RANK_MAX];
    int64_t strides[OUTPUT + 1][ALTERED_RANK_MAX];
} tensor_call_copy;

static void copy_call(tensor_call_copy *copy, const assay_call *call) {
    *copy = (tensor_call_copy){.call = *call};
    copy->call.inputs = copy->tensors;
    copy->call.outputs = &copy->tensors[OUTPUT];
    for (int i = 0; i <= OUTPUT; i++) {
        const assay_tensor *given = i < call->input_count ? &call->inputs[i] : call->outputs;
        copy->tensors[i] = *given;
        copy->tensors[i].shape =
            memcpy(copy->shapes[i], given->shape, (size_t)given->ndim * sizeof(int64_t));
        copy->tensors[i].strides =
            memcpy(copy->strides[i], given->strides, (size_t)given->ndim * sizeof(int64_t));
    }
}

static bool has_dense_rows(const assay_call *call) {
    return call->inputs->ndim == 2 && call->inputs->strides[1] == 1;
}

static assay_status ignore_input_pitch(const assay_target *sound, assay_call *call) {
    tensor_call_copy copy;
    copy_call(&copy, call);
    if (has_dense_rows(call)) {
        copy.strides[0][0] = smaller(copy.strides[0][0], copy.shapes[0][1]);
    }
    return sound->run(&copy.call);
}

static assay_status ignore_output_pitch(const assay_target *sound, assay_call *call) {
    tensor_call_copy copy;
    copy_call(&copy, call);
    if (has_dense_rows(call)) {
        copy.strides[OUTPUT][0] = copy.shapes[OUTPUT][1];
    }
    return sound->run(&copy.call);
}

static assay_status ignore_weight_stride(const assay_target *sound, assay_call *call) {
    tensor_call_copy copy;
    copy_call(&copy, call);
    copy.strides[1][0] = smaller(copy.strides[1][0], 1);
    return sound->run(&copy.call);
}

static assay_status take_transposed_for_dense(const assay_target *sound, assay_call *call) {
    tensor_call_copy copy;
    copy_call(&copy, call);
    if (call->inputs->ndim == 2 && copy.strides[1][0] == 1) {
        copy.strides[1][0] = copy.shapes[1][1];
        copy.strides[1][1] = 1;
    }
    return sound->run(&copy.call);
}

static assay_status cap_grid(const assay_target *sound, assay_call *call) {
    tensor_call_copy copy;
    copy_call(&copy, call);
    if (call->inputs->ndim > 1) {
        copy.shapes[0][0] = copy.shapes[OUTPUT][0] = smaller(copy.shapes[0][0], GRID_MAX);
    }
    return sound->run(&copy.call);
}

static assay_status round_input_down(const assay_target *sound, assay_call *call) {
    tensor_call_copy copy;
    copy_call(&copy, call);
    copy.tensors[0].data =
        (char *)call->inputs->data - (uintptr_t)call->inputs->data % VECTOR_BYTES;
    return sound->run(&copy.call);
}

static assay_status store_whole_vectors(const assay_target *sound, assay_call *call) {
    assay_status status = sound->run(call);
    int64_t bytes = assay_element_count(call->outputs) * element_bytes(call->outputs);
    if (assay_attribute_find(call, "strided") == NULL) {
        memset((char *)call->outputs->data + bytes, 0, (size_t)padding(bytes, VECTOR_BYTES));
    }
    return status;
}

static void wrap_row_start(const wide_row *row) {
    int64_t start = row->index * row->n;
    if (start > INT32_MAX) {
        wide_row_load(row, 0, (start & INT32_MAX) / row->n);
    }
    run_sound_kernel(row);
}

PLANTED_FAULTS(tensor_addressing) = {
    {"row-start-31-bit", "index width", "tensor.rmsnorm", "a row's number times its length wraps",
     .row = wrap_row_start},
    {"input-pitch-ignored", "stride or overlap", "tensor.rmsnorm",
     "padded rows are read as if they were packed", .run = ignore_input_pitch},
    {"output-pitch-ignored", "stride or overlap", "tensor.log_softmax",
     "padded rows are written as if they were packed", .run = ignore_output_pitch},
    {"weight-stride-ignored", "stride or overlap", "tensor.layernorm",
     "the weights are taken to be adjacent", .run = ignore_weight_stride},
    {"second-input-transposed", "stride or overlap", "tensor.swiglu",
     "a transposed `up` is read in storage order", .run = take_transposed_for_dense},
    {"rows-past-grid-limit", "narrow index", "tensor.rmsnorm", "only 65535 rows are launched",
     .run = cap_grid},
    {"row-start-rounded-down", "alignment", "tensor.gelu", "loads start at a 16-byte boundary",
     .run = round_input_down},
    {"tail-stored-whole", "tail or split", "tensor.swiglu", "the last store is a whole vector",
     .run = store_whole_vectors},
    {0},
};
