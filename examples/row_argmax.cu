// A library as libraries are: it has a stream of its own and returns 32-bit indices. The adapter
// below it changes neither, and says so in its promises.
//
//     nvcc -shared -Xcompiler -fPIC -I../include row_argmax.cu -o row_argmax.so
//     assay run argmax --target ./row_argmax.so
#include <assay/target.h>

#include <climits>

namespace library {

constexpr int THREADS = 256;

struct column_value {
    float value;
    int index;
};

// A NaN beats every number, and the lower index breaks a tie.
__device__ static bool beats(column_value left, column_value right) {
    if (isnan(left.value) != isnan(right.value)) {
        return isnan(left.value);
    }
    return left.value > right.value || (!(left.value < right.value) && left.index < right.index);
}

__global__ static void argmax_of_row(const float *values, int columns, int *indices) {
    __shared__ column_value best[THREADS];
    const float *row = values + int64_t{blockIdx.x} * columns;
    column_value mine = {-INFINITY, INT_MAX};
    for (int64_t column = threadIdx.x; column < columns; column += THREADS) {
        column_value next = {row[column], static_cast<int>(column)};
        mine = beats(next, mine) ? next : mine;
    }
    best[threadIdx.x] = mine;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half && beats(best[threadIdx.x + half], best[threadIdx.x])) {
            best[threadIdx.x] = best[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        indices[blockIdx.x] = best[0].index;
    }
}

static cudaError_t row_argmax(cudaStream_t stream, const float *values, int rows, int columns,
                              int *indices) {
    argmax_of_row<<<rows, THREADS, 0, stream>>>(values, columns, indices);
    return cudaGetLastError();
}

} // namespace library

static assay_status open_library(assay_session *session) {
    cudaStream_t stream = nullptr;
    cudaError_t error = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (error != cudaSuccess) {
        snprintf(session->message, ASSAY_TEXT_SIZE, "%s", cudaGetErrorString(error));
        return ASSAY_UNAVAILABLE;
    }
    session->state = stream;
    return ASSAY_OK;
}

static void close_library(void *state) {
    cudaStreamDestroy(static_cast<cudaStream_t>(state));
}

static assay_status supports(assay_call *call) {
    const assay_tensor *input = call->inputs;
    if (!assay_op_is(call, "argmax.argmax") || !assay_dtype_is(input, ASSAY_FLOAT, 32)) {
        return ASSAY_UNSUPPORTED;
    }
    // Without `axes` the whole tensor is one row.
    const assay_attribute *axes = assay_attribute_find(call, "axes");
    if (axes != nullptr && *static_cast<const int64_t *>(axes->value) != input->ndim - 1) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "reduces only the last axis");
    }
    int64_t rows = assay_element_count(call->outputs);
    int64_t count = assay_element_count(input);
    if (count == 0 || rows > INT_MAX || count / rows > INT_MAX) {
        return assay_explain(call, ASSAY_REFUSED, "takes 1 to 2^31-1 rows and columns");
    }
    return assay_promise(call, "stream=own index=i32 ties=first nan=propagate deterministic=yes");
}

static assay_status run(assay_call *call) {
    int64_t rows = assay_element_count(call->outputs);
    cudaError_t error = library::row_argmax(
        static_cast<cudaStream_t>(call->state), static_cast<const float *>(call->inputs[0].data),
        static_cast<int>(rows), static_cast<int>(assay_element_count(call->inputs) / rows),
        static_cast<int *>(call->outputs[0].data));
    return error ? assay_explain(call, ASSAY_ERROR, "%s", cudaGetErrorString(error)) : ASSAY_OK;
}

const assay_target *assay_target_entry() {
    static assay_target target = {sizeof target, ASSAY_ABI, "row-argmax", "1.0", ASSAY_CUDA};
    target.families = "argmax";
    target.attributes = "axes keepdims";
    target.open = open_library;
    target.close = close_library;
    target.supports = supports;
    target.run = run;
    return &target;
}
