/* Reductions with an operator of the caller's. */
#include "kernels/adapters/cub/reduce/reduce.cuh"

#include <cuda/std/complex>

struct Multiply {
    template <class Value> __device__ Value operator()(Value left, Value right) const {
        /* Narrow integers would be promoted to int, which may not overflow. */
        if constexpr (std::is_integral_v<Value>) {
            return static_cast<Value>(1U * left * right);
        } else {
            return left * right;
        }
    }
};

struct Toggle {
    template <class Bits> __device__ Bits operator()(Bits left, Bits right) const {
        return left ^ right;
    }
};

template <class Functor, int identity> struct WithOperator {
    using Operator = Functor;

    template <class Device, class Output, class... Arguments>
    static cudaError_t enter(cudaStream_t stream, Arguments &&...arguments) {
        return Device::Reduce(arguments..., Operator{}, Output(float{identity}), stream);
    }
};

using Product = WithOperator<Multiply, 1>;
using Xor = WithOperator<Toggle, 0>;

static cub_call *product(assay_dtype dtype, bool whole) {
    if (!whole) {
        return adapter_for<Adapters<Product>::Segmented, uint32_t, float>(dtype);
    }
    if (dtype.code == ASSAY_COMPLEX) {
        return dtype.bits == 64 ? WholeReduce<Product, cuda::std::complex<float>>::call
                                : WholeReduce<Product, cuda::std::complex<double>>::call;
    }
    return adapter_for<Adapters<Product>::Whole, uint8_t, uint16_t, uint32_t, uint64_t, __half,
                       __nv_bfloat16, float, double>(dtype);
}

cub_call *cub_operator(const assay_call *call, bool whole) {
    assay_dtype dtype = wrapping(call->inputs[0].dtype);
    if (assay_op_is(call, "reduce.product")) {
        return product(dtype, whole);
    }
    return whole ? adapter_for<Adapters<Xor>::Whole, uint8_t, uint16_t, uint32_t, uint64_t>(dtype)
                 : adapter_for<Adapters<Xor>::Segmented, uint32_t>(dtype);
}
