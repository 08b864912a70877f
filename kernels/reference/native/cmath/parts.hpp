/* Functions that only move or classify the parts of a complex number. All are exact. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_PARTS_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_PARTS_HPP

#include "kernels/reference/native/cmath/scalar.hpp"

namespace cmath {

template <class Real> CMATH_INLINE Real real(Complex<Real> z) {
    return z.re;
}

template <class Real> CMATH_INLINE Real imag(Complex<Real> z) {
    return z.im;
}

template <class Real> CMATH_INLINE Complex<Real> conj(Complex<Real> z) {
    return {z.re, -z.im};
}

template <class Real> CMATH_INLINE bool has_nan(Complex<Real> z) {
    return std::isnan(z.re) || std::isnan(z.im);
}

template <class Real> CMATH_INLINE bool has_infinity(Complex<Real> z) {
    return std::isinf(z.re) || std::isinf(z.im);
}

template <class Real> CMATH_INLINE bool is_finite(Complex<Real> z) {
    return std::isfinite(z.re) && std::isfinite(z.im);
}

template <class Number> CMATH_INLINE bool is_zero(Complex<Number> z) {
    return is_zero(z.re) && is_zero(z.im);
}

/* Neither zero, infinite nor NaN: it has a logarithm. */
template <class Real> CMATH_INLINE bool is_regular(Complex<Real> z) {
    return is_finite(z) && (z.re != 0 || z.im != 0);
}

template <class Real> CMATH_INLINE Complex<Real> first_quadrant(Complex<Real> z) {
    return {std::fabs(z.re), std::fabs(z.im)};
}

template <class Real> CMATH_INLINE Complex<Real> upper_half(Complex<Real> z) {
    return {z.re, std::fabs(z.im)};
}

/* i conj(z). Put on both sides of an odd function that commutes with conj, it turns sinh into sin,
 * tanh into tan, and so on. */
template <class Real> CMATH_INLINE Complex<Real> swapped(Complex<Real> z) {
    return {z.im, z.re};
}

/* True of -0 but of no NaN, whose sign after any arithmetic depends on the machine. */
template <class Real> CMATH_INLINE bool has_minus(Real part) {
    return std::signbit(part) && !std::isnan(part);
}

/* f(z) from f(upper_half(z)), if f commutes with conj. */
template <class Real>
CMATH_INLINE Complex<Real> by_conjugation(Complex<Real> z, Complex<Real> value) {
    return {value.re, negated_if(has_minus(z.im), value.im)};
}

/* f(z) from f(first_quadrant(z)), if f is also odd. */
template <class Real> CMATH_INLINE Complex<Real> by_oddness(Complex<Real> z, Complex<Real> value) {
    return {negated_if(has_minus(z.re), value.re), negated_if(has_minus(z.im), value.im)};
}

} // namespace cmath

#endif
