// A CUDA target for one operation: the sum of 32-bit unsigned integers.
//
//     nvcc -shared -Xcompiler -fPIC -I../include sum_cuda.cu -o sum_cuda.so
//     assay run reduce --target ./sum_cuda.so
#include <assay/target.h>

__global__ static void sum(const unsigned *values, int64_t count, unsigned *total) {
    unsigned partial = 0;
    for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
         i += int64_t{gridDim.x} * blockDim.x) {
        partial += values[i];
    }
    atomicAdd(total, partial);
}

static assay_status supports(assay_call *call) {
    bool mine = assay_op_is(call, "reduce.sum") && assay_dtype_is(call->inputs, ASSAY_UINT, 32);
    return mine ? ASSAY_OK : ASSAY_UNSUPPORTED;
}

static assay_status run(assay_call *call) {
    auto stream = static_cast<cudaStream_t>(call->stream);
    auto *total = static_cast<unsigned *>(call->outputs[0].data);
    cudaMemsetAsync(total, 0, sizeof *total, stream);
    sum<<<256, 256, 0, stream>>>(static_cast<const unsigned *>(call->inputs[0].data),
                                 assay_element_count(call->inputs), total);
    cudaError_t error = cudaGetLastError();
    return error ? assay_explain(call, ASSAY_ERROR, "%s", cudaGetErrorString(error)) : ASSAY_OK;
}

const assay_target *assay_target_entry() {
    static assay_target target = {sizeof target, ASSAY_ABI, "my-cuda-sum", "1.0", ASSAY_CUDA};
    target.supports = supports;
    target.run = run;
    return &target;
}
