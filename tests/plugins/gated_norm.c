/* gated_norm of docs/tensor.md in f32, on any strides and in place. `slip=NAME` puts a mistake in
 * it, and `promise=NAME=VALUE` is its promise. */
#include "kernels/common/parts.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { X, GATE, W };

static assay_status keep_options(assay_session *session) {
    session->state = strdup(session->options);
    return session->state != NULL ? ASSAY_OK : ASSAY_UNAVAILABLE;
}

static assay_status supports(assay_call *call) {
    char promise[64] = "";
    option_find(call->state, "promise", promise, sizeof promise);
    return assay_op_is(call, "tensor.gated_norm") && assay_dtype_is(call->inputs, ASSAY_FLOAT, 32)
               ? assay_promise(call, "%s", promise)
               : ASSAY_UNSUPPORTED;
}

static float *at(const assay_tensor *tensor, int64_t row, int64_t column) {
    int64_t offset = column * tensor->strides[tensor->ndim - 1];
    for (int axis = tensor->ndim - 2; axis >= 0; axis--) {
        offset += row % tensor->shape[axis] * tensor->strides[axis];
        row /= tensor->shape[axis];
    }
    return (float *)tensor->data + offset;
}

static float gated(const assay_call *call, int64_t row, int64_t column) {
    float gate = *at(&call->inputs[GATE], row, column);
    return *at(&call->inputs[X], row, column) * gate * (1 / (1 + expf(-gate)));
}

static float to_bf16(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static assay_status run(assay_call *call) {
    char slip[16] = "";
    option_find(call->state, "slip", slip, sizeof slip);
    int64_t n = call->inputs[W].shape[0];
    int64_t rows = n > 0 ? assay_element_count(call->inputs) / n : 0;
    float eps = strcmp(slip, "eps") == 0 ? 1e-6F : (float)attribute_real(call, "eps", 1e-6);
    int64_t summed = strcmp(slip, "tail") == 0 && n > 20000 ? n - 1 : n;
    int lanes = strcmp(slip, "order") == 0 && rows > 1 ? 1 : 8;
    if (strcmp(slip, "strides") == 0) {
        memcpy(call->inputs[GATE].strides, call->inputs[X].strides,
               (size_t)call->inputs->ndim * sizeof(int64_t));
    }
    bool narrow = strcmp(slip, "narrow") == 0;
    bool scribbles = strcmp(slip, "scratch") == 0;
    for (int64_t row = 0; row < rows; row++) {
        float sums[8] = {0};
        if (scribbles) {
            *at(call->outputs, row, 0) = 0;
        }
        for (int64_t i = 0; i < summed; i++) {
            float h = gated(call, row, i);
            sums[i % lanes] = fmaf(h, h, sums[i % lanes]);
        }
        for (int i = 1; i < lanes; i++) {
            sums[0] += sums[i];
        }
        float scale = 1 / sqrtf(sums[0] / (float)n + eps);
        for (int64_t i = 0; i < n; i++) {
            *at(call->outputs, row, i) = gated(call, row, i) * (narrow ? to_bf16(scale) : scale) *
                                         *at(&call->inputs[W], 0, i);
        }
    }
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {.size = sizeof table,
                                       .abi = ASSAY_ABI,
                                       .name = "gated",
                                       .memory = ASSAY_HOST,
                                       .families = "tensor",
                                       .attributes = "eps strided in_place",
                                       .open = keep_options,
                                       .close = free,
                                       .supports = supports,
                                       .run = run};
    return &table;
}
