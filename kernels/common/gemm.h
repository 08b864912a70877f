/* A call of matmul.gemm, read into the terms of BLAS: out = alpha * (a @ b) + beta * out. */
#ifndef KERNELS_COMMON_GEMM_H
#define KERNELS_COMMON_GEMM_H

#include "kernels/common/parts.h"

#include <stdbool.h>

/* How much of k, and of n, one block scale covers. */
enum { GEMM_SCALE_BLOCK = 128 };

/* Strides are in elements. */
typedef struct gemm_matrix {
    char *data;
    assay_dtype type;
    int64_t rows;
    int64_t columns;
    int64_t batch_stride;
    int64_t row_stride;
    int64_t column_stride;
} gemm_matrix;

typedef struct gemm {
    int64_t batch;
    gemm_matrix a;
    gemm_matrix b;
    gemm_matrix out;
    double alpha;
    double beta;
    const char *scales; /* "none", "tensor", "row" or "block" */
    gemm_matrix a_scales;
    gemm_matrix b_scales;
} gemm;

static inline gemm_matrix gemm_matrix_of(const assay_tensor *tensor) {
    int32_t row = tensor->ndim - 2;
    return (gemm_matrix){.data = (char *)tensor->data,
                         .type = tensor->dtype,
                         .rows = tensor->shape[row],
                         .columns = tensor->shape[row + 1],
                         .batch_stride = row > 0 ? tensor->strides[0] : 0,
                         .row_stride = tensor->strides[row],
                         .column_stride = tensor->strides[row + 1]};
}

static inline gemm gemm_of(const assay_call *call) {
    gemm read;
    memset(&read, 0, sizeof read);
    read.batch = call->outputs->ndim > 2 ? call->outputs->shape[0] : 1;
    read.a = gemm_matrix_of(&call->inputs[0]);
    read.b = gemm_matrix_of(&call->inputs[1]);
    read.out = gemm_matrix_of(call->outputs);
    read.alpha = attribute_real(call, "alpha", 1);
    read.beta = attribute_real(call, "beta", 0);
    read.scales = attribute_text(call, "scales", "none");
    if (call->input_count > 2) {
        read.a_scales = gemm_matrix_of(&call->inputs[2]);
        read.b_scales = gemm_matrix_of(&call->inputs[3]);
    }
    return read;
}

static inline bool gemm_scales_are(const gemm *product, const char *kind) {
    return strcmp(product->scales, kind) == 0;
}

static inline char *gemm_element(const gemm_matrix *matrix, int64_t item, int64_t row,
                                 int64_t column) {
    int64_t position =
        item * matrix->batch_stride + row * matrix->row_stride + column * matrix->column_stride;
    return matrix->data + position * (matrix->type.bits / 8);
}

static inline bool gemm_is_column_major(const gemm_matrix *matrix) {
    return matrix->row_stride == 1 && matrix->column_stride >= matrix->rows;
}

#endif
