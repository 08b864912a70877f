/* cumsum by DeviceScan: InclusiveSum for one row, and InclusiveSumByKey for several. */
#include "kernels/adapters/cub/segments.cuh"
#include "kernels/common/parts.h"

#include <cub/device/device_scan.cuh>

namespace {

struct RowNumber {
    int64_t length;

    __host__ __device__ int64_t operator()(int64_t position) const {
        return position / length;
    }
};

template <class Element> struct WholeScan {
    static cudaError_t call(const assay_call *call, const segments *row, void *storage,
                            size_t *size) {
        return cub::DeviceScan::InclusiveSum(storage, *size,
                                             static_cast<const Element *>(row->input),
                                             static_cast<Element *>(row->output), row->length,
                                             static_cast<cudaStream_t>(call->stream));
    }
};

template <class Element> struct KeyedScan {
    static cudaError_t call(const assay_call *call, const segments *rows, void *storage,
                            size_t *size) {
        auto keys = thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0),
                                                    RowNumber{rows->length});
        return cub::DeviceScan::InclusiveSumByKey(
            storage, *size, keys, static_cast<const Element *>(rows->input),
            static_cast<Element *>(rows->output), rows->count * rows->length, {},
            static_cast<cudaStream_t>(call->stream));
    }
};

/* Each scan takes seconds to compile, so those by key are built for two dtypes. */
cub_call *scan_for(const assay_tensor *input) {
    return assay_element_count(input) == input->shape[input->ndim - 1]
               ? adapter_for<WholeScan, int32_t, __half, __nv_bfloat16, float, double>(input->dtype)
               : adapter_for<KeyedScan, __nv_bfloat16, float>(input->dtype);
}

assay_status scan(assay_call *call, void *storage, size_t *size) {
    const assay_tensor *input = call->inputs;
    int64_t length = input->shape[input->ndim - 1];
    int64_t count = assay_element_count(input) / length;
    segments rows = {count == 1, input->data, call->outputs->data, count, length, length};
    return cuda_status(call->message, scan_for(input)(call, &rows, storage, size));
}

/* CUB accumulates in the input's type, and documents that floats may differ from run to run. */
assay_status supports(assay_call *call) {
    const assay_tensor *input = call->inputs;
    if (!assay_op_is(call, "tensor.cumsum") || call->input_count != 1 || input->ndim == 0 ||
        assay_element_count(input) == 0 ||
        assay_element_count(input) != assay_element_count(call->outputs) ||
        !assay_dtype_is(call->outputs, input->dtype.code, input->dtype.bits)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "has only cumsum");
    }
    if (scan_for(input) == nullptr) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "is not built for this dtype");
    }
    if (input->dtype.bits == 16) {
        assay_promise(call, "working=%s", input->dtype.code == ASSAY_BFLOAT ? "bf16" : "f16");
    }
    return ASSAY_OK;
}

assay_status workspace_size(assay_call *call) {
    return scan(call, nullptr, &call->workspace_size);
}

assay_status run(assay_call *call) {
    size_t size = call->workspace_size;
    return scan(call, call->workspace, &size);
}

} // namespace

TARGET_PART(tensor) = {
    .name = "tensor",
    .attributes = "in_place",
    .open = cub_open,
    .supports = supports,
    .workspace_size = workspace_size,
    .run = run,
};
