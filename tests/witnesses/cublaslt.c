/* Shows cuBLASLt's known finding with nothing of assay's: a product of ones that is not k.
 *
 *     nvcc tests/witnesses/cublaslt.c -lcublasLt -o witness && ./witness NN 8 1 11528
 *
 * The arguments are the transposes of the two operands (N or T each), m, n and k, as often as you
 * like. The operands are f16, and the sums and the output f32. It takes the first algorithm of the
 * heuristic, with 32 MiB of workspace. The heuristic's choice depends on the transposes. */
#include <cublasLt.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { HALF_ONE = 0x3C00 };

static const size_t workspace_bytes = 32 << 20;

static void require(int status) {
    if (status != 0) {
        fprintf(stderr, "a call failed with status %d\n", status);
        abort();
    }
}

static void *device_ones(size_t count) {
    unsigned short *ones = malloc(count * sizeof *ones);
    void *copy = NULL;
    require(ones == NULL);
    for (size_t i = 0; i < count; i++) {
        ones[i] = HALF_ONE;
    }
    require((int)cudaMalloc(&copy, count * sizeof *ones));
    require((int)cudaMemcpy(copy, ones, count * sizeof *ones, cudaMemcpyHostToDevice));
    free(ones);
    return copy;
}

static int setting_of(const cublasLtMatmulAlgo_t *algorithm,
                      cublasLtMatmulAlgoConfigAttributes_t name) {
    int value = 0;
    size_t written = 0;
    require(
        (int)cublasLtMatmulAlgoConfigGetAttribute(algorithm, name, &value, sizeof value, &written));
    return value;
}

static void describe_operand(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t name,
                             char transpose, cublasLtMatrixLayout_t layout, size_t rows,
                             size_t columns) {
    int operation = transpose == 'T' ? CUBLAS_OP_T : CUBLAS_OP_N;
    size_t pitch = transpose == 'T' ? columns : rows;
    require((int)cublasLtMatmulDescSetAttribute(product, name, &operation, sizeof operation));
    require((int)cublasLtMatrixLayoutInit(layout, CUDA_R_16F, pitch,
                                          transpose == 'T' ? rows : columns, (int64_t)pitch));
}

/* Whether the first output is wrong. */
static int multiply(cublasLtHandle_t handle, void *workspace, const char *transposes, size_t m,
                    size_t n, size_t k) {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t a_layout, b_layout, c_layout;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulHeuristicResult_t chosen;
    int count = 0;
    require((int)cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    describe_operand(&product, CUBLASLT_MATMUL_DESC_TRANSA, transposes[0], &a_layout, m, k);
    describe_operand(&product, CUBLASLT_MATMUL_DESC_TRANSB, transposes[1], &b_layout, k, n);
    require((int)cublasLtMatrixLayoutInit(&c_layout, CUDA_R_32F, m, n, (int64_t)m));
    require((int)cublasLtMatmulPreferenceInit(&preference));
    require((int)cublasLtMatmulPreferenceSetAttribute(&preference,
                                                      CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                      &workspace_bytes, sizeof workspace_bytes));
    require((int)cublasLtMatmulAlgoGetHeuristic(handle, &product, &a_layout, &b_layout, &c_layout,
                                                &c_layout, &preference, 1, &chosen, &count));
    require(count == 0);

    const float alpha = 1;
    const float beta = 0;
    float got = 0;
    void *a = device_ones(m * k);
    void *b = device_ones(k * n);
    void *c = NULL;
    require((int)cudaMalloc(&c, m * n * sizeof got));
    require((int)cublasLtMatmul(handle, &product, &alpha, a, &a_layout, b, &b_layout, &beta, c,
                                &c_layout, c, &c_layout, &chosen.algo, workspace, workspace_bytes,
                                NULL));
    require((int)cudaMemcpy(&got, c, sizeof got, cudaMemcpyDeviceToHost));
    printf("%s %zu x %zu x %zu gives %.0f: %s (algorithm %d, k split %d ways)\n", transposes, m, n,
           k, (double)got, got == (float)k ? "right" : "WRONG",
           setting_of(&chosen.algo, CUBLASLT_ALGO_CONFIG_ID),
           setting_of(&chosen.algo, CUBLASLT_ALGO_CONFIG_SPLITK_NUM));
    require(cudaFree(a) != cudaSuccess || cudaFree(b) != cudaSuccess || cudaFree(c) != cudaSuccess);
    return got != (float)k;
}

int main(int count, char **words) {
    cublasLtHandle_t handle = NULL;
    void *workspace = NULL;
    int wrong = 0;
    require((int)cublasLtCreate(&handle));
    require((int)cudaMalloc(&workspace, workspace_bytes));
    printf("cuBLASLt %zu\n", cublasLtGetVersion());
    for (int i = 1; i + 3 < count; i += 4) {
        wrong += multiply(handle, workspace, words[i], strtoul(words[i + 1], NULL, 10),
                          strtoul(words[i + 2], NULL, 10), strtoul(words[i + 3], NULL, 10));
    }
    return wrong > 0;
}
