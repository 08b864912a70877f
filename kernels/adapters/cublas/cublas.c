/* matmul through cublasGemmEx and its strided batched form. */
#include "kernels/adapters/cublas/terms.h"

#include <cublas_v2.h>
#include <stdlib.h>

typedef struct blas_session {
    blas_options options;
    cublasHandle_t handle;
} blas_session;

static void close_session(void *state) {
    blas_session *opened = state;
    if (opened->handle != NULL) {
        cublasDestroy(opened->handle);
    }
    free(opened);
}

static assay_status open_session(assay_session *session) {
    blas_session *opened = calloc(1, sizeof *opened);
    if (opened == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    assay_status status = blas_open(session, &opened->options);
    if (status == ASSAY_OK) {
        status = blas_status(session->message, cublasCreate(&opened->handle));
    }
    if (status == ASSAY_OK) {
        /* By default cuBLAS may add the parts of a split product in a 16-bit output's type. */
        status = blas_status(
            session->message,
            cublasSetMathMode(opened->handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    }
    if (status != ASSAY_OK) {
        close_session(opened);
        return status;
    }
    session->state = opened;
    return ASSAY_OK;
}

static assay_status supports(assay_call *call) {
    const blas_session *opened = call->state;
    if (call->inputs->dtype.bits == 8 && call->inputs->dtype.code != ASSAY_INT) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "only cublaslt has FP8");
    }
    return assay_promise(call, "deterministic=yes %s",
                         blas_call_of(call, &opened->options).promises);
}

static assay_status workspace_size(assay_call *call) {
    call->workspace_size = ((const blas_session *)call->state)->options.workspace_bytes;
    return ASSAY_OK;
}

static assay_status prepare(assay_call *call) {
    const blas_session *opened = call->state;
    /* Setting the stream forgets the workspace, so it comes first. */
    cublasStatus_t status = cublasSetStream(opened->handle, call->stream);
    if (status == CUBLAS_STATUS_SUCCESS) {
        status = cublasSetWorkspace(opened->handle, call->workspace, call->workspace_size);
    }
    return blas_status(call->message, status);
}

static assay_status run(assay_call *call) {
    const blas_session *opened = call->state;
    blas_call terms = blas_call_of(call, &opened->options);
    const blas_matrix *a = &terms.a;
    const blas_matrix *b = &terms.b;
    const blas_matrix *c = &terms.c;
    if (call->outputs->ndim == 2) {
        return blas_status(call->message,
                           cublasGemmEx_64(opened->handle, a->operation, b->operation, terms.m,
                                           terms.n, terms.k, terms.alpha, a->data, a->type,
                                           a->pitch, b->data, b->type, b->pitch, terms.beta,
                                           c->data, c->type, c->pitch, terms.compute,
                                           CUBLAS_GEMM_DEFAULT));
    }
    return blas_status(
        call->message,
        cublasGemmStridedBatchedEx_64(opened->handle, a->operation, b->operation, terms.m, terms.n,
                                      terms.k, terms.alpha, a->data, a->type, a->pitch,
                                      a->batch_stride, b->data, b->type, b->pitch, b->batch_stride,
                                      terms.beta, c->data, c->type, c->pitch, c->batch_stride,
                                      terms.batch, terms.compute, CUBLAS_GEMM_DEFAULT));
}

TARGET_PART(matmul) = {
    .name = "matmul",
    .attributes = "strided out_dtype alpha beta",
    .open = open_session,
    .close = close_session,
    .supports = supports,
    .workspace_size = workspace_size,
    .prepare = prepare,
    .run = run,
};
