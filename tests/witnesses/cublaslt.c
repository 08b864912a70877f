/* Shows cuBLASLt's known findings with nothing of assay's: products of ones that come out wrong.
 *
 *     nvcc tests/witnesses/cublaslt.c -lcublasLt -o witness
 *     ./witness NN 8 1 11528  TNe 16 16 43536
 *
 * The arguments are the transposes of the two operands (N or T each), m, n and k, as often as you
 * like. The operands are f16, and the sums and the output f32. It takes the first algorithm of the
 * heuristic, with 32 MiB of workspace. The heuristic's choice depends on the transposes.
 *
 * After TN, `e` makes the operands e4m3, with ones only in their last 16 places along k, and the
 * output bf16. */
#include <cublasLt.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_ONE = 0x3C00, E4M3_ONE = 0x38, FP8_ONES = 16 };

static const size_t workspace_bytes = 32 << 20;

static void require(int status) {
    if (status != 0) {
        fprintf(stderr, "a call failed with status %d\n", status);
        abort();
    }
}

static void *device_ones(size_t lines, size_t k, int is_fp8) {
    unsigned short *ones = calloc(lines * k, sizeof *ones);
    require(ones == NULL);
    for (size_t i = 0; i < lines * k; i++) {
        if (is_fp8) {
            ((unsigned char *)ones)[i] = i % k + FP8_ONES >= k ? E4M3_ONE : 0;
        } else {
            ones[i] = HALF_ONE;
        }
    }
    void *copy = NULL;
    require((int)cudaMalloc(&copy, lines * k * sizeof *ones));
    require((int)cudaMemcpy(copy, ones, lines * k * sizeof *ones, cudaMemcpyHostToDevice));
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
                             char transpose, cublasLtMatrixLayout_t layout, cudaDataType_t type,
                             size_t rows, size_t columns) {
    int operation = transpose == 'T' ? CUBLAS_OP_T : CUBLAS_OP_N;
    size_t pitch = transpose == 'T' ? columns : rows;
    require((int)cublasLtMatmulDescSetAttribute(product, name, &operation, sizeof operation));
    require((int)cublasLtMatrixLayoutInit(layout, type, pitch, transpose == 'T' ? rows : columns,
                                          (int64_t)pitch));
}

/* Whether the last output is wrong. */
static int multiply(cublasLtHandle_t handle, void *workspace, const char *transposes, size_t m,
                    size_t n, size_t k) {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t a_layout, b_layout, c_layout;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulHeuristicResult_t chosen;
    int count = 0;
    int is_fp8 = strlen(transposes) > 2;
    cudaDataType_t type = is_fp8 ? CUDA_R_8F_E4M3 : CUDA_R_16F;
    require((int)cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    describe_operand(&product, CUBLASLT_MATMUL_DESC_TRANSA, transposes[0], &a_layout, type, m, k);
    describe_operand(&product, CUBLASLT_MATMUL_DESC_TRANSB, transposes[1], &b_layout, type, k, n);
    require((int)cublasLtMatrixLayoutInit(&c_layout, is_fp8 ? CUDA_R_16BF : CUDA_R_32F, m, n,
                                          (int64_t)m));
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
    void *a = device_ones(m, k, is_fp8);
    void *b = device_ones(n, k, is_fp8);
    void *c = NULL;
    require((int)cudaMalloc(&c, m * n * sizeof got));
    require((int)cublasLtMatmul(handle, &product, &alpha, a, &a_layout, b, &b_layout, &beta, c,
                                &c_layout, c, &c_layout, &chosen.algo, workspace, workspace_bytes,
                                NULL));
    /* A bf16 is the upper half of an f32. */
    size_t size = is_fp8 ? 2 : sizeof got;
    require((int)cudaMemcpy((char *)&got + sizeof got - size, (char *)c + (m * n - 1) * size, size,
                            cudaMemcpyDeviceToHost));
    float want = is_fp8 ? FP8_ONES : (float)k;
    printf("%s %zu x %zu x %zu gives %.0f: %s (algorithm %d, k split %d ways)\n", transposes, m, n,
           k, (double)got, got == want ? "right" : "WRONG",
           setting_of(&chosen.algo, CUBLASLT_ALGO_CONFIG_ID),
           setting_of(&chosen.algo, CUBLASLT_ALGO_CONFIG_SPLITK_NUM));
    require(cudaFree(a) != cudaSuccess || cudaFree(b) != cudaSuccess || cudaFree(c) != cudaSuccess);
    return got != want;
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
