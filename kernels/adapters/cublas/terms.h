/* What the targets `cublas` and `cublaslt` share: their options, and a call in cuBLAS's terms. */
#ifndef KERNELS_ADAPTERS_CUBLAS_TERMS_H
#define KERNELS_ADAPTERS_CUBLAS_TERMS_H

#include "kernels/common/gemm.h"

#include <cublasLt.h>

typedef struct blas_options {
    const struct compute_mode *compute;
    size_t workspace_bytes;
    int algorithm; /* its place in the heuristic's list */
} blas_options;

/* A column-major matrix, and whether the product takes its transpose. */
typedef struct blas_matrix {
    void *data;
    cudaDataType_t type;
    cublasOperation_t operation;
    int64_t rows;
    int64_t columns;
    int64_t pitch;
    int64_t batch_stride;
    const void *scales;
} blas_matrix;

/* c = alpha op(a) op(b) + beta c. For a row-major output this is the transposed product, in which
 * the operands change places. */
typedef struct blas_call {
    int64_t m;
    int64_t n;
    int64_t k;
    int64_t batch;
    blas_matrix a;
    blas_matrix b;
    blas_matrix c;
    cublasComputeType_t compute;
    bool fast_accumulation;
    cudaDataType_t factor_type;
    _Alignas(16) unsigned char alpha[16];
    _Alignas(16) unsigned char beta[16];
    const char *promises;
} blas_call;

enum { BLAS_ALGORITHMS_MAX = 64 };

/* Reads the session's options, and gives it the library's version. */
assay_status blas_open(assay_session *session, blas_options *options);

blas_call blas_call_of(const assay_call *call, const blas_options *options);

/* Turns a cuBLAS result into a status, with its text in `message`. */
assay_status blas_status(char *message, cublasStatus_t status);

#endif
