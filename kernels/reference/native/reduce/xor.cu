#include "kernels/reference/native/reduce/reduction.cuh"

namespace fold {

template <class Bits> struct Toggling : Converting<Bits> {
    using Value = Widened<Bits>;
    using Converting<Bits>::Converting;

    __device__ Value identity() const {
        return 0;
    }

    __device__ Value combine(Value left, Value right) const {
        return left ^ right;
    }
};

template <class Bits> using Xor = Reduction<Toggling<Bits>>;

} // namespace fold

const fold_kernels *xor_kernels(assay_dtype dtype) {
    return fold::integer_kernels<fold::Xor>(dtype);
}
