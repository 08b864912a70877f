/* matmul through cublasLtMatmul, with an algorithm that its heuristic proposes. */
#include "kernels/adapters/cublas/terms.h"

#include <stdlib.h>

/* The descriptors live in the plan, so nothing is destroyed. */
typedef struct lt_plan {
    blas_call terms;
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t a;
    cublasLtMatrixLayoutOpaque_t b;
    cublasLtMatrixLayoutOpaque_t c;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulHeuristicResult_t chosen;
    cublasStatus_t status; /* the first failure in making it */
} lt_plan;

typedef struct lt_session {
    blas_options options;
    cublasLtHandle_t handle;
    lt_plan plan; /* of the latest call */
} lt_session;

static void note(lt_plan *plan, cublasStatus_t status) {
    plan->status = plan->status != CUBLAS_STATUS_SUCCESS ? plan->status : status;
}

static void set_option(lt_plan *plan, cublasLtMatmulDescAttributes_t name, int32_t value) {
    note(plan, cublasLtMatmulDescSetAttribute(&plan->product, name, &value, sizeof value));
}

static void set_scales(lt_plan *plan, cublasLtMatmulDescAttributes_t name, const void *scales) {
    note(plan, cublasLtMatmulDescSetAttribute(&plan->product, name, (const void *)&scales,
                                              sizeof scales));
}

static void prefer(lt_plan *plan, cublasLtMatmulPreferenceAttributes_t name, uint32_t value) {
    note(plan, cublasLtMatmulPreferenceSetAttribute(&plan->preference, name, &value, sizeof value));
}

static void describe_product(lt_plan *plan, const char *scales) {
    const blas_call *terms = &plan->terms;
    note(plan, cublasLtMatmulDescInit(&plan->product, terms->compute, terms->factor_type));
    set_option(plan, CUBLASLT_MATMUL_DESC_TRANSA, (int32_t)terms->a.operation);
    set_option(plan, CUBLASLT_MATMUL_DESC_TRANSB, (int32_t)terms->b.operation);
    set_scales(plan, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, terms->a.scales);
    set_scales(plan, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, terms->b.scales);
    int8_t fast = terms->fast_accumulation ? 1 : 0;
    note(plan, cublasLtMatmulDescSetAttribute(&plan->product, CUBLASLT_MATMUL_DESC_FAST_ACCUM,
                                              &fast, sizeof fast));
    if (strcmp(scales, "row") != 0) {
        return;
    }
#if CUBLAS_VERSION >= 120900
    set_option(plan, CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
    set_option(plan, CUBLASLT_MATMUL_DESC_B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
#else
    note(plan, CUBLAS_STATUS_NOT_SUPPORTED);
#endif
}

static void describe_matrix(lt_plan *plan, cublasLtMatrixLayout_t layout,
                            const blas_matrix *matrix) {
    int32_t batch = (int32_t)plan->terms.batch;
    note(plan, cublasLtMatrixLayoutInit(layout, matrix->type, (uint64_t)matrix->rows,
                                        (uint64_t)matrix->columns, matrix->pitch));
    note(plan, cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch,
                                                sizeof batch));
    note(plan,
         cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                          &matrix->batch_stride, sizeof matrix->batch_stride));
}

static uint32_t alignment_of(const blas_matrix *matrix) {
    return UINT32_C(1) << __builtin_ctzll((uintptr_t)matrix->data | 256);
}

static void state_preferences(lt_plan *plan, uint64_t workspace_bytes) {
    const blas_call *terms = &plan->terms;
    note(plan, cublasLtMatmulPreferenceInit(&plan->preference));
    note(plan, cublasLtMatmulPreferenceSetAttribute(&plan->preference,
                                                    CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                    &workspace_bytes, sizeof workspace_bytes));
    prefer(plan, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of(&terms->a));
    prefer(plan, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of(&terms->b));
    prefer(plan, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of(&terms->c));
    prefer(plan, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment_of(&terms->c));
    /* The other schemes would add the parts of a split product in the narrow output's type. */
    if (terms->c.type != terms->factor_type) {
        prefer(plan, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
               CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    }
}

static assay_status make_plan(assay_call *call) {
    lt_session *opened = call->state;
    lt_plan *plan = &opened->plan;
    *plan = (lt_plan){.terms = blas_call_of(call, &opened->options)};
    describe_product(plan, attribute_text(call, "scales", "none"));
    describe_matrix(plan, &plan->a, &plan->terms.a);
    describe_matrix(plan, &plan->b, &plan->terms.b);
    describe_matrix(plan, &plan->c, &plan->terms.c);
    state_preferences(plan, opened->options.workspace_bytes);
    cublasLtMatmulHeuristicResult_t proposed[BLAS_ALGORITHMS_MAX];
    int wanted = opened->options.algorithm;
    int count = 0;
    if (plan->status == CUBLAS_STATUS_SUCCESS) {
        plan->status = cublasLtMatmulAlgoGetHeuristic(
            opened->handle, &plan->product, &plan->a, &plan->b, &plan->c, &plan->c,
            &plan->preference, wanted + 1, proposed, &count);
    }
    if (plan->status != CUBLAS_STATUS_SUCCESS) {
        return blas_status(call->message, plan->status);
    }
    if (count <= wanted) {
        return assay_explain(call, ASSAY_REFUSED, "the heuristic proposes too few algorithms");
    }
    plan->chosen = proposed[wanted];
    call->workspace_size = plan->chosen.workspaceSize;
    return ASSAY_OK;
}

static assay_status supports(assay_call *call) {
    const lt_session *opened = call->state;
    gemm product = gemm_of(call);
    if (gemm_scales_are(&product, "block")) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "it lays block scales out in another way");
    }
    if (assay_element_count(call->outputs) == 0) {
        /* Unlike BLAS, it documents no quick return, and its launch of no blocks fails. */
        return assay_explain(call, ASSAY_REFUSED, "it takes no empty output");
    }
    if (product.batch > INT32_MAX) {
        return assay_explain(call, ASSAY_REFUSED, "it counts a batch in 32 bits");
    }
    blas_call terms = blas_call_of(call, &opened->options);
    if (gemm_scales_are(&product, "row") &&
        (terms.a.operation != CUBLAS_OP_T || terms.b.operation != CUBLAS_OP_N)) {
        /* It documents that, but takes a vector in the other form too, and then gives NaNs. */
        return assay_explain(call, ASSAY_UNSUPPORTED, "it scales rows only in the form TN");
    }
    assay_status status = make_plan(call);
    return status != ASSAY_OK
               ? status
               : assay_promise(call, "deterministic=yes %s", opened->plan.terms.promises);
}

static assay_status run(assay_call *call) {
    lt_session *opened = call->state;
    lt_plan *plan = &opened->plan;
    const blas_call *terms = &plan->terms;
    return blas_status(call->message,
                       cublasLtMatmul(opened->handle, &plan->product, terms->alpha, terms->a.data,
                                      &plan->a, terms->b.data, &plan->b, terms->beta, terms->c.data,
                                      &plan->c, terms->c.data, &plan->c, &plan->chosen.algo,
                                      call->workspace, call->workspace_size, call->stream));
}

static assay_status open_session(assay_session *session) {
    lt_session *opened = calloc(1, sizeof *opened);
    if (opened == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    assay_status status = blas_open(session, &opened->options);
    if (status == ASSAY_OK) {
        status = blas_status(session->message, cublasLtCreate(&opened->handle));
    }
    if (status != ASSAY_OK) {
        free(opened);
        return status;
    }
    session->state = opened;
    return ASSAY_OK;
}

static void close_session(void *state) {
    cublasLtDestroy(((lt_session *)state)->handle);
    free(state);
}

TARGET_PART(matmul) = {
    .name = "matmul",
    .attributes = "strided out_dtype b_dtype alpha beta scales",
    .open = open_session,
    .close = close_session,
    .supports = supports,
    .workspace_size = make_plan,
    .prepare = make_plan,
    .run = run,
};
