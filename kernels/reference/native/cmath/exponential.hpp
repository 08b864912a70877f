/* exp, rect, and the hyperbolic and circular functions. Each part is a product or quotient of real
 * functions of x and y, so nothing cancels. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_EXPONENTIAL_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_EXPONENTIAL_HPP

#include "kernels/reference/native/cmath/algebraic.hpp"
#include "kernels/reference/native/cmath/elementary.hpp"

namespace cmath {

/* From here on e^x overflows even when multiplied by the smallest subnormal. So this can stand for
 * any larger x, infinity included. */
template <class Real> constexpr double saturation = std::is_same_v<Real, float> ? 200 : 1500;

/* `evaluate`, for a formula in powers of e^x up to the second. x may be infinite. */
template <class Formula, class Real>
CMATH_INLINE Complex<Real> evaluate_growing(Formula formula, Complex<Real> z) {
    constexpr Real limit = saturation<Real>;
    Real x = std::fabs(z.re) > limit ? std::copysign(limit, z.re) : z.re;
    return evaluate_if(std::fabs(x) <= 200, formula, Complex<Real>{x, z.im});
}

template <class Real> CMATH_INLINE bool lacks_size_or_angle(Complex<Real> z) {
    return std::isnan(z.re) || !std::isfinite(z.im);
}

/* An unknown multiple of the part. */
template <class Real> CMATH_INLINE Real zero_or_nan(Real part) {
    return part == 0 ? 0 : NAN;
}

template <class Number> CMATH_INLINE Complex<Number> turned(Number radius, Number angle) {
    CosineSine<Number> turn = circular(angle);
    return {radius * turn.cosine, radius * turn.sine};
}

template <class Real> CMATH_INLINE Complex<Real> rect_of_special(Real radius, Real angle) {
    if (radius == 0) {
        return {0, 0};
    }
    return {std::isinf(radius) ? INFINITY : NAN, zero_or_nan(angle)};
}

/* r cos phi + i r sin phi, with the special values of Python's cmath.
 * Worst known c64: 0.500009 ULP at 0x1.69d012p-17, 0x1.9215d2p-1
 * Worst known c128: 0.5011 ULP at 0x1.69a0d392112d3p+243, 0x1.922a897fb8122p-1 */
template <class Real> CMATH_INLINE Complex<Real> rect(Real radius, Real angle) {
    Complex<Real> given = {radius, angle};
    if (lacks_size_or_angle(given)) {
        return rect_of_special(radius, angle);
    }
    Complex<Real> finite = {std::isinf(radius) ? std::copysign(Real(1), radius) : radius, angle};
    Complex<Real> z = evaluate([](auto v) { return turned(v.re, v.im); }, upper_half(finite));
    if (std::isinf(radius)) {
        z = {z.re * INFINITY, angle == 0 ? z.im : z.im * INFINITY};
    }
    return by_conjugation(given, z);
}

/* e^x cos y + i e^x sin y.
 * Worst known c64: 0.500009 ULP at 0x1.07933ep+0+0x1.91573p-1i
 * Worst known c128: 0.5011 ULP at -0x1.d284ca15bfa52p+7+0x1.629b7a433c7fcp+9i */
template <class Real> CMATH_INLINE Complex<Real> exp(Complex<Real> z) {
    if (lacks_size_or_angle(z)) {
        Real radius = z.re == -INFINITY ? 0 : z.re == INFINITY ? INFINITY : NAN;
        return by_conjugation(z, rect_of_special(radius, z.im));
    }
    auto formula = [](auto v) { return turned(exponential(v.re), v.im); };
    return by_conjugation(z, evaluate_growing(formula, upper_half(z)));
}

template <class Number> CMATH_INLINE Complex<Number> sinh_of(Complex<Number> z) {
    CosineSine<Number> x = hyperbolic(z.re);
    CosineSine<Number> y = circular(z.im);
    return {x.sine * y.cosine, x.cosine * y.sine};
}

/* sinh x cos y + i cosh x sin y.
 * Worst known c64: 0.500009 ULP at 0x1.68b744p-27+0x1.9219d8p-1i
 * Worst known c128: 0.5011 ULP at 0x1.65086a09c7e99p-10+0x1.922e828654cf4p-1i */
template <class Real> CMATH_INLINE Complex<Real> sinh(Complex<Real> z) {
    if (lacks_size_or_angle(z)) {
        return by_oddness(z, {std::isinf(z.re) ? INFINITY : zero_or_nan(z.re), zero_or_nan(z.im)});
    }
    return by_oddness(z, evaluate_growing([](auto v) { return sinh_of(v); }, first_quadrant(z)));
}

template <class Number> CMATH_INLINE Complex<Number> cosh_of(Complex<Number> z) {
    CosineSine<Number> x = hyperbolic(z.re);
    CosineSine<Number> y = circular(z.im);
    return {x.cosine * y.cosine, x.sine * y.sine};
}

/* cosh x cos y + i sinh x sin y.
 * Worst known c64: 0.500009 ULP at 0x1.b4761ep-1+0x1.920cfp-1i
 * Worst known c128: 0.5011 ULP at 0x1.697209d207154p-19+0x1.921f5efa92fccp-1i */
template <class Real> CMATH_INLINE Complex<Real> cosh(Complex<Real> z) {
    Complex<Real> value = {std::isinf(z.re) ? INFINITY : NAN, z.re == 0 ? 0 : zero_or_nan(z.im)};
    if (!lacks_size_or_angle(z)) {
        value = evaluate_growing([](auto v) { return cosh_of(v); }, first_quadrant(z));
    }
    return {value.re, negated_if(has_minus(z.re) != has_minus(z.im), value.im)};
}

template <class Number> CMATH_INLINE Complex<Number> tanh_of(Complex<Number> z) {
    CosineSine<Number> x = hyperbolic(z.re);
    CosineSine<Number> y = circular(z.im);
    Number reciprocal = Number(1.0) / (x.sine * x.sine + y.cosine * y.cosine);
    return {x.sine * x.cosine * reciprocal, y.sine * y.cosine * reciprocal};
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y).
 * Worst known c64: 0.500018 ULP at 0x1.ff641p-22+0x1.920ff4p-1i
 * Worst known c128: 0.5021 ULP at 0x1.fe4a0453cf3d3p-16+0x1.9275579fc61p-1i */
template <class Real> CMATH_INLINE Complex<Real> tanh(Complex<Real> z) {
    if (lacks_size_or_angle(z)) {
        return by_oddness(z, std::isinf(z.re)
                                 ? Complex<Real>{1, 0}
                                 : Complex<Real>{zero_or_nan(z.re), zero_or_nan(z.im)});
    }
    return by_oddness(z, evaluate_growing([](auto v) { return tanh_of(v); }, first_quadrant(z)));
}

/* -i sinh(iz). The worst inputs are those of sinh, swapped. */
template <class Real> CMATH_INLINE Complex<Real> sin(Complex<Real> z) {
    return swapped(sinh(swapped(z)));
}

/* cosh(iz). The worst inputs are those of cosh, swapped. */
template <class Real> CMATH_INLINE Complex<Real> cos(Complex<Real> z) {
    return conj(cosh(swapped(z)));
}

/* -i tanh(iz). The worst inputs are those of tanh, swapped. */
template <class Real> CMATH_INLINE Complex<Real> tan(Complex<Real> z) {
    return swapped(tanh(swapped(z)));
}

} // namespace cmath

#endif
