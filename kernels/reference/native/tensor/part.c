/* Operations along the last axis, and which calls they take. */
#include "kernels/common/cuda_status.h"
#include "kernels/common/parts.h"
#include "kernels/reference/native/element_type.h"
#include "kernels/reference/native/tensor/plan.h"

static const row_offer offers[] = {
    {"softmax", &row_softmax, .gathers_twice = true},
    {"log_softmax", &row_log_softmax, .gathers_twice = true},
    {"logsumexp", &row_logsumexp, .reduces = true, .gathers_twice = true},
    {"mean", &row_mean, .reduces = true},
    {"var", &row_var, .reduces = true, .gathers_twice = true, .parameter = "ddof"},
    {"layernorm", &row_layernorm, .weights = 2, .gathers_twice = true, .parameter = "eps",
     .fallback = 1e-5},
    {"rmsnorm", &row_rmsnorm, .weights = 1, .parameter = "eps", .fallback = 1e-6},
    {"cumsum", &row_cumsum, .scans = true},
};

static const row_offer *offer_for(const assay_call *call) {
    for (size_t i = 0; i < sizeof offers / sizeof *offers; i++) {
        if (strcmp(offers[i].name, operation_of(call)) == 0) {
            return &offers[i];
        }
    }
    return NULL;
}

/* A table may give a bundled name to an operation of its own. */
static bool has_shapes(const assay_call *call, const row_offer *offer) {
    const assay_tensor *x = call->inputs;
    bool fits = call->input_count == 1 + offer->weights && call->output_count == 1 && x->ndim > 0 &&
                call->outputs->ndim == x->ndim - offer->reduces &&
                memcmp(call->outputs->shape, x->shape,
                       (size_t)call->outputs->ndim * sizeof *x->shape) == 0 &&
                assay_dtype_is(call->outputs, x->dtype.code, x->dtype.bits);
    for (int i = 1; fits && i < call->input_count; i++) {
        const assay_tensor *weight = &call->inputs[i];
        fits = weight->ndim == 1 && weight->shape[0] == x->shape[x->ndim - 1] &&
               (weight->strides[0] == 1 || weight->shape[0] == 1) &&
               assay_dtype_is(weight, x->dtype.code, x->dtype.bits);
    }
    return fits;
}

static assay_status supports(assay_call *call) {
    const row_offer *offer = offer_for(call);
    const assay_tensor *x = call->inputs;
    row_matrix unused;
    if (offer == NULL || !has_shapes(call, offer)) {
        return assay_explain(
            call, ASSAY_UNSUPPORTED,
            "has softmax, the norms and their kin, in one dtype and with dense weights");
    }
    if (!has_element_type(call)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "takes f16, bf16 and f32");
    }
    if (x->shape[x->ndim - 1] == 0 || !row_matrix_of(x, x->ndim - 1, &unused) ||
        !row_matrix_of(call->outputs, x->ndim - 1, &unused)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "takes rows of some length, one pitch apart");
    }
    return assay_promise(call, "deterministic=yes depth=%d", row_plan_depth(call, offer));
}

static assay_status workspace_size(assay_call *call) {
    call->workspace_size = row_plan_workspace(call, offer_for(call));
    return launch_status(call);
}

static assay_status run(assay_call *call) {
    const row_offer *offer = offer_for(call);
    row_tiling tiling = row_plan(call, offer);
    return tiling.rows > 0 ? offer->kernels->launch(call, &tiling) : ASSAY_OK;
}

TARGET_PART(tensor) = {
    .name = "tensor",
    .attributes = "eps ddof in_place strided",
    .supports = supports,
    .workspace_size = workspace_size,
    .run = run,
};
