/* A call without `init` goes to CUB's entry point for the operation, so that CUB's own starting
 * value is under test. One with `init` goes to Reduce, with the operator that the entry point
 * uses, so that the two share their kernels. */
#ifndef KERNELS_ADAPTERS_CUB_REDUCE_REDUCE_CUH
#define KERNELS_ADAPTERS_CUB_REDUCE_REDUCE_CUH

#include "kernels/adapters/cub/reduce/operations.h"
#include "kernels/adapters/cub/segments.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

/* An operation has a type Operator, and enter<Device>(arguments...) for a call without `init`. */
template <class Operation, class Device, class Output, class... Arguments>
cudaError_t enter_cub(const assay_call *call, Arguments &&...arguments) {
    auto stream = static_cast<cudaStream_t>(call->stream);
    const assay_attribute *given = assay_attribute_find(call, "init");
    if (given == nullptr) {
        return Operation::template enter<Device, Output>(stream, arguments...);
    }
    Output init;
    memcpy(static_cast<void *>(&init), given->value, sizeof init);
    return Device::Reduce(arguments..., typename Operation::Operator{}, init, stream);
}

template <class Operation, class Input, class Output = Input> struct WholeReduce {
    static cudaError_t call(const assay_call *call, const segments *where, void *storage,
                            size_t *size) {
        return enter_cub<Operation, cub::DeviceReduce, Output>(
            call, storage, *size, static_cast<const Input *>(where->input),
            static_cast<Output *>(where->output), where->length);
    }
};

template <class Operation, class Element> struct SegmentedReduce {
    static cudaError_t call(const assay_call *call, const segments *where, void *storage,
                            size_t *size) {
        return enter_cub<Operation, cub::DeviceSegmentedReduce, Element>(
            call, storage, *size, static_cast<const Element *>(where->input),
            static_cast<Element *>(where->output), where->count, segment_edges<int64_t>(*where, 0),
            segment_edges<int64_t>(*where, where->length));
    }
};

template <class Operation> struct Adapters {
    template <class Element> using Whole = WholeReduce<Operation, Element>;
    template <class Element> using Segmented = SegmentedReduce<Operation, Element>;
};

/* Signed overflow is undefined, and unsigned arithmetic gives the same bits. */
inline assay_dtype wrapping(assay_dtype dtype) {
    dtype.code = dtype.code == ASSAY_INT ? uint8_t{ASSAY_UINT} : dtype.code;
    return dtype;
}

#endif
