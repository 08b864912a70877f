/* The exact functions of the parts, and abs, sqrt, mul and div. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_ALGEBRAIC_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_ALGEBRAIC_HPP

#include "kernels/reference/native/cmath/evaluate.hpp"
#include "kernels/reference/native/cmath/scalar.hpp"

namespace cmath {

/* Functions that only move or classify the parts of a complex number. All are exact. */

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

template <class Number> CMATH_INLINE Number norm_of(Complex<Number> z) {
    return z.re * z.re + z.im * z.im;
}

/* |z|^2 - 1, in the first quadrant. Wherever much cancels, the larger part is between 1/2 and 1,
 * and then both terms of the last sum are exact. */
template <class Number> CMATH_INLINE Number norm_less_one(Complex<Number> z) {
    bool steep = z.re < z.im;
    Number larger = steep ? z.im : z.re;
    Number smaller = steep ? z.re : z.im;
    return cancelling_sum(larger * larger - 1.0, smaller * smaller);
}

/* In the upper half plane. The larger part is t = sqrt((|z| + |x|) / 2), the other y / 2t. */
template <class Number> CMATH_INLINE Complex<Number> root_of(Complex<Number> z) {
    if (is_zero(z)) {
        return {0.0, 0.0};
    }
    Number larger = root(scale(root(norm_of(z)) + magnitude(z.re), -1));
    Number smaller = z.im / scale(larger, 1);
    return is_negative(z.re) ? Complex<Number>{smaller, larger} : Complex<Number>{larger, smaller};
}

/* a b + c d, with IEEE's sign if it is zero. */
template <class Number> CMATH_INLINE Number dot(Number a, Number b, Number c, Number d) {
    Number first = a * b;
    Number second = c * d;
    if (is_zero(first) && is_zero(second)) {
        return leading(first) + leading(second);
    }
    return cancelling_sum(first, second);
}

template <class Number>
CMATH_INLINE Complex<Number> product_of(Complex<Number> z, Complex<Number> w) {
    return {dot(z.re, w.re, -z.im, w.im), dot(z.re, w.im, z.im, w.re)};
}

template <class Number>
CMATH_INLINE Complex<Number> quotient_of(Complex<Number> z, Complex<Number> w) {
    Complex<Number> product = product_of(z, conj(w));
    Number reciprocal = Number(1.0) / norm_of(w);
    return {product.re * reciprocal, product.im * reciprocal};
}

/* The root of the sum of squares.
 * Worst known c64: 0.500000 ULP at 0x1.de8fe6p-1+0x1.a8d452p-1i
 * Worst known c128: 0.5000 ULP at 0x1.56bf9c0ae9ff2p+10+0x1.54370a7608785p+10i */
template <class Real> CMATH_INLINE Real abs(Complex<Real> z) {
    if (!is_finite(z)) {
        return has_infinity(z) ? INFINITY : NAN;
    }
    return evaluate([](auto v) { return root(norm_of(v)); }, z);
}

template <class Real> CMATH_INLINE Complex<Real> sqrt_of_special(Complex<Real> z) {
    if (std::isinf(z.im)) {
        return {INFINITY, INFINITY};
    }
    if (!std::isinf(z.re)) {
        return {NAN, NAN};
    }
    Real smaller = std::isnan(z.im) ? NAN : 0;
    return z.re > 0 ? Complex<Real>{INFINITY, smaller} : Complex<Real>{smaller, INFINITY};
}

/* See root_of.
 * Worst known c64: 0.500000 ULP at 0x1p+0+0x1p-149i
 * Worst known c128: 0.5000 ULP at 0x1.ffffffffffff6p-1+0x1.94c583ada5b51p-25i */
template <class Real> CMATH_INLINE Complex<Real> sqrt(Complex<Real> z) {
    auto formula = [](auto v) { return root_of(v); };
    return by_conjugation(z, is_finite(z) ? evaluate(formula, upper_half(z)) : sqrt_of_special(z));
}

template <class Real> CMATH_INLINE Complex<Real> plain_product(Complex<Real> z, Complex<Real> w) {
    return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

/* A finite stand-in that points as z does: parts of 1 and 0 for an infinity, and 0 for a NaN. */
template <class Real> CMATH_INLINE Complex<Real> direction_of(Complex<Real> z) {
    if (has_infinity(z)) {
        return by_oddness(z, {Real(std::isinf(z.re)), Real(std::isinf(z.im))});
    }
    return {std::isnan(z.re) ? 0 : z.re, std::isnan(z.im) ? 0 : z.im};
}

template <class Real> CMATH_INLINE Complex<Real> times_infinity(Complex<Real> z) {
    return {z.re * INFINITY, z.im * INFINITY};
}

/* Annex G: an infinity times anything but zero or NaN is an infinity. */
template <class Real> CMATH_RARE Complex<Real> mul_of_special(Complex<Real> z, Complex<Real> w) {
    Complex<Real> plain = plain_product(z, w);
    bool lost = std::isnan(plain.re) && std::isnan(plain.im);
    if (lost && (has_infinity(z) || has_infinity(w))) {
        return times_infinity(plain_product(direction_of(z), direction_of(w)));
    }
    return plain;
}

/* Sums of exact products, so that even a part that cancels is accurate.
 * Worst known c64: 0.500000 ULP at -0x1.fffffep-1+0x1.74p-143i,
 *                                  -0x1p-126-0x0p+0i
 * Worst known c128: 0.5000 ULP at -0x1p+0+0x1p+0i,
 *                                 0x1.a21349603e882p-2-0x1.d3622738d72f8p-1i */
template <class Real> CMATH_INLINE Complex<Real> mul(Complex<Real> z, Complex<Real> w) {
    if (!is_finite(z) || !is_finite(w)) {
        return mul_of_special(z, w);
    }
    return evaluate([](auto u, auto v) { return product_of(u, v); }, z, w);
}

/* Annex G: nonzero / zero and infinite / finite are infinite; finite / infinite is zero. */
template <class Real> CMATH_RARE Complex<Real> div_of_special(Complex<Real> z, Complex<Real> w) {
    if (is_zero(w)) {
        return times_infinity(std::signbit(w.re) ? Complex<Real>{-z.re, -z.im} : z);
    }
    Complex<Real> direction = plain_product(direction_of(z), conj(direction_of(w)));
    if (has_infinity(z) && is_finite(w)) {
        return times_infinity(direction);
    }
    if (is_finite(z) && has_infinity(w)) {
        return by_oddness(direction, {0, 0});
    }
    return {NAN, NAN};
}

/* z conj(w) / |w|^2, with the product as in mul.
 * Worst known c64: 0.500000 ULP at 0x1.abd2a4p-2-0x1.68d2a8p-1i,
 *                                  0x1p+0-0x1p+0i
 * Worst known c128: 0.5000 ULP at 0x1.c842f6627fd23p-1018-0x1.fffffffffffffp-1i,
 *                                 -0x1.fffffffffffffp-1-0x1.ffffffffffffep-1i */
template <class Real> CMATH_INLINE Complex<Real> div(Complex<Real> z, Complex<Real> w) {
    if (!is_finite(z) || !is_regular(w)) {
        return div_of_special(z, w);
    }
    return evaluate([](auto u, auto v) { return quotient_of(u, v); }, z, w);
}

} // namespace cmath

#endif
