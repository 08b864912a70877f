#include "kernels/reference/native/reduce/reduction.cuh"

namespace fold {

template <class Real>
__device__ ComplexNumber<Real> operator*(ComplexNumber<Real> left, ComplexNumber<Real> right) {
    return {left.re * right.re - left.im * right.im, left.re * right.im + left.im * right.re};
}

template <class Element> struct Multiplying : Converting<Element> {
    using Value = Widened<Element>;
    using Converting<Element>::Converting;

    __device__ Value identity() const {
        if constexpr (std::is_class_v<Value>) {
            return {1, 0};
        } else {
            return 1;
        }
    }

    __device__ Value combine(Value left, Value right) const {
        return left * right;
    }
};

template <class Element> using Product = Reduction<Multiplying<Element>>;

} // namespace fold

const fold_kernels *product_kernels(assay_dtype dtype) {
    return fold::number_kernels<fold::Product>(dtype);
}
