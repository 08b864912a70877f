/* Shows cuBLAS's hang with nothing of assay's: a product whose k is just past 2^31.
 *
 *     nvcc tests/witnesses/cublas_long_k.c -lcublas -o witness && ./witness
 *
 * It needs 4.3 GB. An alarm ends it two seconds into the call that does not return. */
#include <cublas_v2.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    const int64_t lengths[] = {(1L << 31) - (1L << 24), (1L << 31) + 72};
    const size_t bytes = 2 * (size_t)lengths[1];
    const float alpha = 1;
    const float beta = 0;
    void *zeros = NULL;
    void *out = NULL;
    cublasHandle_t handle = NULL;
    if (cudaMalloc(&zeros, bytes) || cudaMemset(zeros, 0, bytes) || cudaMalloc(&out, 2) ||
        cublasCreate(&handle)) {
        return 2;
    }
    for (int i = 0; i < 2; i++) {
        int64_t k = lengths[i];
        cublasStatus_t status = cublasGemmEx_64(
            handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, k, &alpha, zeros, CUDA_R_16BF, 1, zeros,
            CUDA_R_16BF, k, &beta, out, CUDA_R_16BF, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
        fprintf(stderr, "k = %lld: status %d", (long long)k, (int)status);
        alarm(2);
        fprintf(stderr, ", and it ended with %d\n", (int)cudaDeviceSynchronize());
    }
    return 0;
}
