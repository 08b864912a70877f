/* The inverse circular and hyperbolic functions. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_INVERSE_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_INVERSE_HPP

#include "kernels/reference/native/cmath/logarithmic.hpp"

namespace cmath {

/* Let x + iy = sin(a + ib) be in the first quadrant, and u - iv = cos(a + ib) = sqrt(1 - z^2):
 *
 *     x = sin a cosh b    y = cos a sinh b    u = cos a cosh b    v = sin a sinh b
 *
 * Then tan a = x / u, and e^2b - 1 = 2 sinh b (sinh b + cosh b) = 2 (y (y + u) + v (v + x)).
 * Every term is positive, so one formula serves next to the branch points and far from them. */
template <class Number> struct Arc { Number u, b; };

template <class Number> CMATH_INLINE Arc<Number> arc_of(Number x, Number y) {
    Complex<Number> cosine = root_of<Number>({y * y - (x * x - 1.0), scale(x * y, 1)});
    Number half_excess = y * (y + cosine.re) + cosine.im * (cosine.im + x);
    return {cosine.re, scale(logarithm_of_one_plus(scale(half_excess, 1)), -1)};
}

template <class Number> CMATH_INLINE Complex<Number> asin_of(Complex<Number> z) {
    Arc<Number> arc = arc_of(z.re, z.im);
    return {angle_of(arc.u, z.re), arc.b};
}

/* a + ib: see Arc.
 * Worst known c64: 0.500015 ULP at 0x1.45955ep-18+0x1.64a956p-3i
 * Worst known c128: 0.5001 ULP at 0x1.00772d4e27365p-2+0x1.595235f87c4b4p-3i */
template <class Real> CMATH_INLINE Complex<Real> asin(Complex<Real> z) {
    Complex<Real> folded = first_quadrant(z);
    if (!is_finite(z)) {
        return by_oddness(z, {z.re == 0 ? 0 : phase_of_special(swapped(folded)),
                              has_infinity(z) ? INFINITY : NAN});
    }
    return by_oddness(z, evaluate([](auto v) { return asin_of(v); }, folded));
}

/* -i asin(iz). The worst inputs are those of asin, swapped. */
template <class Real> CMATH_INLINE Complex<Real> asinh(Complex<Real> z) {
    return swapped(asin(swapped(z)));
}

template <class Number> CMATH_INLINE Complex<Number> acosh_of(Complex<Number> z) {
    Arc<Number> arc = arc_of(magnitude(z.re), z.im);
    return {arc.b, angle_of(z.re, arc.u)};
}

/* b + i (pi/2 - a), the angle being taken directly as that of (x, u): see Arc.
 * Worst known c64: 0.500015 ULP at 0x1.45955ep-18-0x1.64a956p-3i
 * Worst known c128: 0.5001 ULP at 0x1.fed3447c1f50ep-3+0x1.5a4facc1a7a5ap-3i */
template <class Real> CMATH_INLINE Complex<Real> acosh(Complex<Real> z) {
    if (!is_finite(z)) {
        Real angle = z.re == 0 ? static_cast<Real>(half_pi().high) : phase_of_special(z);
        return by_conjugation(z, {has_infinity(z) ? INFINITY : NAN, angle});
    }
    return by_conjugation(z, evaluate([](auto v) { return acosh_of(v); }, upper_half(z)));
}

/* -i acosh z in the upper half plane. The worst inputs are those of acosh. */
template <class Real> CMATH_INLINE Complex<Real> acos(Complex<Real> z) {
    return by_conjugation(conj(z), swapped(acosh(upper_half(z))));
}

template <class Number> CMATH_INLINE Complex<Number> atanh_of(Complex<Number> z) {
    Number excess = scale(z.re, 2) / norm_of<Number>({z.re - 1.0, z.im});
    return {scale(logarithm_of_one_plus(excess), -2),
            scale(angle_of(-norm_less_one(z), scale(z.im, 1)), -1)};
}

template <class Real> CMATH_INLINE Complex<Real> atanh_of_special(Complex<Real> z) {
    if (has_infinity(z)) {
        return {0, std::isnan(z.im) ? NAN : static_cast<Real>(half_pi().high)};
    }
    return has_nan(z) ? Complex<Real>{zero_or_nan(z.re), NAN} : Complex<Real>{INFINITY, 0};
}

/* log(1 + 4x / |z - 1|^2) / 4, and half the angle of (1 - |z|^2, 2y).
 * Worst known c64: 0.500015 ULP at -0x1.620206p-4+0x1.bc852cp-17i
 * Worst known c128: 0.5001 ULP at 0x1.a7e434d78287bp-2+0x1.e93d4a99a3e1p+0i */
template <class Real> CMATH_INLINE Complex<Real> atanh(Complex<Real> z) {
    Complex<Real> folded = first_quadrant(z);
    if (!is_finite(z) || (folded.re == 1 && folded.im == 0)) {
        return by_oddness(z, atanh_of_special(z));
    }
    return by_oddness(z, evaluate([](auto v) { return atanh_of(v); }, folded));
}

/* -i atanh(iz). The worst inputs are those of atanh, swapped. */
template <class Real> CMATH_INLINE Complex<Real> atan(Complex<Real> z) {
    return swapped(atanh(swapped(z)));
}

} // namespace cmath

#endif
