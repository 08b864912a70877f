#include "kernels/adapters/cublas/terms.h"

#include "kernels/reference/cpu/rows/lanes.h"

#include <stdlib.h>

/* NVIDIA recommends this much for Hopper and Blackwell. */
enum { DEFAULT_WORKSPACE_MIB = 32, WORKSPACE_MIB_MAX = 1 << 16 };

/* A value of the option `compute`, and what it does to f32 and c64. */
typedef struct compute_mode {
    const char *name;
    cublasComputeType_t single;
    const char *promises;
} compute_mode;

static const compute_mode modes[] = {
    {"default", CUBLAS_COMPUTE_32F, ""},
    {"pedantic", CUBLAS_COMPUTE_32F_PEDANTIC, ""},
    {"tf32", CUBLAS_COMPUTE_32F_FAST_TF32, "working=tf32"},
    {"bf16", CUBLAS_COMPUTE_32F_FAST_16BF, "working=bf16 accumulator=f32"},
    {"f16", CUBLAS_COMPUTE_32F_FAST_16F, "working=f16 accumulator=f32"},
    {"fast-fp8", CUBLAS_COMPUTE_32F, ""},
};

static bool read_count(assay_session *session, const char *key, long most, long *count) {
    char value[32];
    char *end = NULL;
    if (!option_find(session->options, key, value, sizeof value)) {
        return true;
    }
    *count = strtol(value, &end, 10);
    if (end != value && *end == '\0' && *count >= 0 && *count <= most) {
        return true;
    }
    snprintf(session->message, ASSAY_TEXT_SIZE, "%s is a whole number from 0 to %ld, not '%s'", key,
             most, value);
    return false;
}

static const compute_mode *read_mode(assay_session *session) {
    char name[32] = "default";
    option_find(session->options, "compute", name, sizeof name);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(modes[i].name, name) == 0) {
            return &modes[i];
        }
    }
    snprintf(session->message, ASSAY_TEXT_SIZE,
             "compute is default, pedantic, tf32, bf16, f16 or fast-fp8, not '%s'", name);
    return NULL;
}

assay_status blas_open(assay_session *session, blas_options *options) {
    long mebibytes = DEFAULT_WORKSPACE_MIB;
    long algorithm = 0;
    const compute_mode *compute = read_mode(session);
    if (compute == NULL || !read_count(session, "workspace", WORKSPACE_MIB_MAX, &mebibytes) ||
        !read_count(session, "algorithm", BLAS_ALGORITHMS_MAX - 1, &algorithm)) {
        return ASSAY_REFUSED;
    }
    *options = (blas_options){compute, (size_t)mebibytes << 20, (int)algorithm};
    size_t version = cublasLtGetVersion();
    snprintf(session->version, ASSAY_TEXT_SIZE, "%zu.%zu.%zu", version / 10000, version / 100 % 100,
             version % 100);
    return ASSAY_OK;
}

static cudaDataType_t type_of(assay_dtype type) {
    switch (type.code) {
    case ASSAY_INT:
        return type.bits == 8 ? CUDA_R_8I : CUDA_R_32I;
    case ASSAY_BFLOAT:
        return CUDA_R_16BF;
    case ASSAY_COMPLEX:
        return type.bits == 64 ? CUDA_C_32F : CUDA_C_64F;
    case ASSAY_E4M3:
        return CUDA_R_8F_E4M3;
    case ASSAY_E5M2:
        return CUDA_R_8F_E5M2;
    default:
        return type.bits == 16 ? CUDA_R_16F : type.bits == 32 ? CUDA_R_32F : CUDA_R_64F;
    }
}

static blas_matrix matrix_of(const gemm_matrix *given, const gemm_matrix *scales, bool transposed) {
    /* A vector is both row-major and column-major, and is taken as the product needs it. */
    bool row_major = given->column_stride == 1 && given->row_stride >= given->columns;
    bool by_columns = transposed ? !row_major : gemm_is_column_major(given);
    return (blas_matrix){.data = given->data,
                         .type = type_of(given->type),
                         .operation = by_columns == transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                         .rows = by_columns ? given->rows : given->columns,
                         .columns = by_columns ? given->columns : given->rows,
                         .pitch = by_columns ? given->column_stride : given->row_stride,
                         .batch_stride = given->batch_stride,
                         .scales = scales != NULL ? scales->data : NULL};
}

/* Sets the compute type and its promises, and gives the type of alpha and beta. */
static assay_dtype choose_arithmetic(blas_call *terms, const gemm *product,
                                     const compute_mode *mode) {
    bool pedantic = mode->single == CUBLAS_COMPUTE_32F_PEDANTIC;
    cudaDataType_t input = type_of(product->a.type);
    terms->promises = "";
    if (input == CUDA_R_32F || input == CUDA_C_32F) {
        terms->compute = mode->single;
        terms->promises = mode->promises;
    } else if (input == CUDA_R_64F || input == CUDA_C_64F) {
        terms->compute = pedantic ? CUBLAS_COMPUTE_64F_PEDANTIC : CUBLAS_COMPUTE_64F;
    } else if (input == CUDA_R_8I) {
        terms->compute = pedantic ? CUBLAS_COMPUTE_32I_PEDANTIC : CUBLAS_COMPUTE_32I;
    } else if (input == CUDA_R_16F && terms->c.type == input &&
               mode->single == CUBLAS_COMPUTE_32F_FAST_16F) {
        terms->compute = CUBLAS_COMPUTE_16F;
        terms->promises = "accumulator=f16";
    } else {
        terms->compute = pedantic ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_32F;
        terms->fast_accumulation = product->a.type.bits == 8 && strcmp(mode->name, "fast-fp8") == 0;
        return (assay_dtype){ASSAY_FLOAT, 32, 1};
    }
    return product->out.type;
}

static void store_factor(assay_dtype type, void *factor, double value) {
    lane stored = {.real = value};
    stored.bits = lanes_are_integers(type) ? (uint64_t)(int64_t)value : stored.bits;
    lane_store(type, factor, 0, stored);
}

blas_call blas_call_of(const assay_call *call, const blas_options *options) {
    gemm product = gemm_of(call);
    bool transposed = !gemm_is_column_major(&product.out);
    blas_matrix a = matrix_of(&product.a, &product.a_scales, transposed);
    blas_matrix b = matrix_of(&product.b, &product.b_scales, transposed);
    blas_call terms = {.m = transposed ? product.out.columns : product.out.rows,
                       .n = transposed ? product.out.rows : product.out.columns,
                       .k = product.a.columns,
                       .batch = product.batch,
                       .a = transposed ? b : a,
                       .b = transposed ? a : b,
                       .c = matrix_of(&product.out, NULL, transposed),
                       .compute = CUBLAS_COMPUTE_32F};
    assay_dtype factor = choose_arithmetic(&terms, &product, options->compute);
    terms.factor_type = type_of(factor);
    store_factor(factor, terms.alpha, product.alpha);
    store_factor(factor, terms.beta, product.beta);
    return terms;
}

assay_status blas_status(char *message, cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS) {
        return ASSAY_OK;
    }
    snprintf(message, ASSAY_TEXT_SIZE, "%s", cublasLtGetStatusName(status));
    switch (status) {
    case CUBLAS_STATUS_NOT_SUPPORTED:
    case CUBLAS_STATUS_ARCH_MISMATCH:
        return ASSAY_REFUSED;
    case CUBLAS_STATUS_NOT_INITIALIZED:
    case CUBLAS_STATUS_ALLOC_FAILED:
        return ASSAY_UNAVAILABLE;
    default:
        return ASSAY_ERROR;
    }
}
