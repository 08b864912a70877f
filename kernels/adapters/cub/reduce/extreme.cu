#include "kernels/adapters/cub/reduce/reduce.cuh"

template <bool largest> struct CubExtreme {
#if CUB_VERSION >= 200800
    using Operator = std::conditional_t<largest, cuda::maximum<>, cuda::minimum<>>;
#else
    using Operator = std::conditional_t<largest, cub::Max, cub::Min>;
#endif

    template <class Device, class Output, class... Arguments>
    static cudaError_t enter(cudaStream_t stream, Arguments &&...arguments) {
        if constexpr (largest) {
            return Device::Max(arguments..., stream);
        } else {
            return Device::Min(arguments..., stream);
        }
    }
};

template <class Operation> static cub_call *choose(assay_dtype dtype, bool whole) {
    return whole ? real_adapter_for<Adapters<Operation>::template Whole>(dtype)
                 : common_adapter_for<Adapters<Operation>::template Segmented>(dtype);
}

cub_call *cub_extreme(const assay_call *call, bool whole) {
    assay_dtype dtype = call->inputs[0].dtype;
    return assay_op_is(call, "reduce.max") ? choose<CubExtreme<true>>(dtype, whole)
                                           : choose<CubExtreme<false>>(dtype, whole);
}
