/* Applies a function to one element of a call's tensors, as its C++ signature says. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_ELEMENT_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_ELEMENT_HPP

#include "kernels/reference/native/cmath/logarithmic.hpp"

#include <assay/target.h>

namespace cmath {

/* The tensors that hold a parameter or a result. */
struct Tensors {
    int count, code, bits;
};

template <class Value> constexpr Tensors tensors_of = {1, ASSAY_FLOAT, 8 * sizeof(Value)};
template <> inline constexpr Tensors tensors_of<bool> = {1, ASSAY_UINT, 8};
template <class Real>
constexpr Tensors tensors_of<Complex<Real>> = {1, ASSAY_COMPLEX, 16 * sizeof(Real)};
template <class Real>
constexpr Tensors tensors_of<Polar<Real>> = {2, ASSAY_FLOAT, 8 * sizeof(Real)};

/* Dense, and aligned to their elements. With one input or output, both entries point to it. */
struct Arrays {
    const void *inputs[2];
    void *outputs[2];
    int64_t length;
};

/* Lets a complex element move in one instruction. */
template <class Value> struct alignas(sizeof(Value)) Aligned { Value value; };

template <class Value> CMATH_INLINE Value load(const void *array, int64_t index) {
    Aligned<Value> element = static_cast<const Aligned<Value> *>(array)[index];
    return element.value;
}

/* Machines differ in the sign and payload of the NaNs that they make, so only one NaN is stored. */
template <class Real> CMATH_INLINE Real canonical(Real value) {
    return std::isnan(value) ? static_cast<Real>(NAN) : value;
}

CMATH_INLINE bool canonical(bool flag) {
    return flag;
}

template <class Real> CMATH_INLINE Complex<Real> canonical(Complex<Real> z) {
    return {canonical(z.re), canonical(z.im)};
}

template <class Value> CMATH_INLINE void store(const Arrays &arrays, int64_t index, Value value) {
    static_cast<Aligned<Value> *>(arrays.outputs[0])[index] = {canonical(value)};
}

template <class Real>
CMATH_INLINE void store(const Arrays &arrays, int64_t index, Polar<Real> value) {
    static_cast<Real *>(arrays.outputs[0])[index] = canonical(value.radius);
    static_cast<Real *>(arrays.outputs[1])[index] = canonical(value.angle);
}

template <auto function> struct Element;

template <class Result, class Operand, class... Second, Result (*function)(Operand, Second...)>
struct Element<function> {
    static constexpr Tensors inputs = {1 + sizeof...(Second), tensors_of<Operand>.code,
                                       tensors_of<Operand>.bits};
    static constexpr Tensors outputs = tensors_of<Result>;

    static CMATH_INLINE void compute(const Arrays &arrays, int64_t index) {
        store(arrays, index,
              function(load<Operand>(arrays.inputs[0], index),
                       load<Second>(arrays.inputs[1], index)...));
    }
};

} // namespace cmath

#endif
