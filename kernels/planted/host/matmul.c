/* Faults in matrix products. */
#include "kernels/common/gemm.h"
#include "kernels/planted/altered_call.h"

#include <stdlib.h>

enum { INPUTS_MAX = 4 };

typedef struct altered_product {
    altered_call base;
    assay_tensor inputs[INPUTS_MAX];
    int64_t shapes[INPUTS_MAX][3];
    int64_t strides[INPUTS_MAX][3];
    int row; /* the axis of a's and b's rows */
} altered_product;

static void start(altered_product *copy, const assay_call *call) {
    altered_start(&copy->base, call);
    for (int i = 0; i < call->input_count; i++) {
        size_t bytes = (size_t)call->inputs[i].ndim * sizeof(int64_t);
        copy->inputs[i] = call->inputs[i];
        copy->inputs[i].shape = memcpy(copy->shapes[i], call->inputs[i].shape, bytes);
        copy->inputs[i].strides = memcpy(copy->strides[i], call->inputs[i].strides, bytes);
    }
    copy->base.call.inputs = copy->inputs;
    copy->row = call->inputs->ndim - 2;
}

/* Computes the product over a part of k. A part that is not the first adds to the output. */
static assay_status run_part(const assay_target *sound, const assay_call *call, int64_t first,
                             int64_t end) {
    static const double one = 1;
    gemm product = gemm_of(call);
    altered_product copy;
    start(&copy, call);
    copy.inputs[0].data = gemm_element(&product.a, 0, 0, first);
    copy.inputs[1].data = gemm_element(&product.b, 0, first, 0);
    copy.shapes[0][copy.row + 1] = copy.shapes[1][copy.row] = end - first;
    if (first > 0) {
        altered_set(&copy.base, "beta", &one);
    }
    return sound->run(&copy.base.call);
}

static assay_status drop_tail(const assay_target *sound, assay_call *call) {
    int64_t k = gemm_of(call).a.columns;
    return run_part(sound, call, 0, k > 1024 ? k - k % 16 : k);
}

static assay_status lose_split(const assay_target *sound, assay_call *call) {
    gemm product = gemm_of(call);
    int64_t k = product.a.columns;
    if (k < 4096 || product.a.type.bits < 32) {
        return sound->run(call);
    }
    assay_status status = run_part(sound, call, 0, k / 16 * 9);
    return status != ASSAY_OK ? status : run_part(sound, call, k / 16 * 10, k);
}

static assay_status accumulate_in_output(const assay_target *sound, assay_call *call) {
    enum { STEP = 64 };
    gemm product = gemm_of(call);
    int64_t k = product.a.columns;
    if (k <= STEP || product.a.type.bits != 16 || product.out.type.bits != 16) {
        return sound->run(call);
    }
    assay_status status = ASSAY_OK;
    for (int64_t first = 0; status == ASSAY_OK && first < k; first += STEP) {
        status = run_part(sound, call, first, first + STEP < k ? first + STEP : k);
    }
    return status;
}

static assay_status use_tf32(const assay_target *sound, assay_call *call) {
    gemm product = gemm_of(call);
    const gemm_matrix *a = &product.a;
    if (!assay_dtype_is(call->inputs, ASSAY_FLOAT, 32) || a->columns < 2048 ||
        assay_element_count(call->inputs) == 0) {
        return sound->run(call);
    }
    size_t count =
        (size_t)(gemm_element(a, product.batch - 1, a->rows - 1, a->columns - 1) - a->data) / 4 + 1;
    uint32_t *cut = malloc(count * sizeof *cut);
    if (cut == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    for (size_t i = 0; i < count; i++) {
        cut[i] = ((const uint32_t *)a->data)[i] & ~UINT32_C(0x1FFF);
    }
    altered_product copy;
    start(&copy, call);
    copy.inputs[0].data = cut;
    assay_status status = sound->run(&copy.base.call);
    free(cut);
    return status;
}

/* This beta times any number of up to 32 bits is zero in such a format, but NaN stays NaN. */
static assay_status multiply_by_beta(const assay_target *sound, assay_call *call) {
    static const double next_to_nothing = 0x1p-500;
    altered_product copy;
    start(&copy, call);
    if (gemm_of(call).beta == 0 && call->outputs->dtype.bits <= 32) {
        altered_set(&copy.base, "beta", &next_to_nothing);
    }
    return sound->run(&copy.base.call);
}

static assay_status keep_first_scale(const assay_target *sound, assay_call *call) {
    altered_product copy;
    start(&copy, call);
    copy.strides[2][1] = 0;
    return sound->run(&copy.base.call);
}

static assay_status ignore_pitch(const assay_target *sound, assay_call *call) {
    altered_product copy;
    start(&copy, call);
    if (copy.strides[1][copy.row + 1] == 1) {
        copy.strides[1][copy.row] = copy.shapes[1][copy.row + 1];
    }
    return sound->run(&copy.base.call);
}

static assay_status keep_first_matrix(const assay_target *sound, assay_call *call) {
    altered_product copy;
    start(&copy, call);
    copy.strides[1][0] *= copy.row == 0;
    return sound->run(&copy.base.call);
}

PLANTED_FAULTS(matmul) = {
    {"gemm-drops-k-tail", "tail or split", "matmul",
     "leaves out what remains of a long k after the last multiple of 16", .run = drop_tail},
    {"gemm-loses-split", "tail or split", "matmul",
     "splits a long k sixteen ways, and loses one part", .run = lose_split},
    {"gemm-narrow-accumulator", "narrow intermediate", "matmul",
     "adds up the blocks of k in its 16-bit output", .run = accumulate_in_output},
    {"gemm-hidden-tf32", "narrow intermediate", "matmul",
     "cuts one f32 operand to TF32 when k is long", .run = use_tf32},
    {"gemm-beta-times-nan", "special values", "matmul",
     "multiplies the output by a beta of 0, which keeps a NaN", .run = multiply_by_beta},
    {"gemm-first-scale-only", "scale misapplied", "matmul",
     "gives every block of k the scale of the first", .run = keep_first_scale},
    {"gemm-ignores-pitch", "layout", "matmul", "takes the rows of b for adjacent",
     .run = ignore_pitch},
    {"gemm-first-matrix-only", "layout", "matmul", "uses the first b for the whole batch",
     .run = keep_first_matrix},
    {0},
};
