/* phase, polar, the logarithms and pow. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_LOGARITHMIC_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_LOGARITHMIC_HPP

#include "kernels/reference/native/cmath/algebraic.hpp"
#include "kernels/reference/native/cmath/exponential.hpp"

namespace cmath {

/* `factor` times the phase of upper_half(z), where z is zero, infinite or NaN. */
template <class Real> CMATH_INLINE Real phase_of_special(Complex<Real> z, Pair factor = 1) {
    if (has_nan(z)) {
        return NAN;
    }
    double quarters = !std::isinf(z.im) ? 0 : std::isinf(z.re) ? 0.5 : 1;
    Pair angle = half_pi() * (std::signbit(z.re) ? 2 - quarters : quarters);
    return static_cast<Real>(rounded(angle * factor));
}

/* See angle_of.
 * Worst known c64: 0.500000 ULP at 0x1.fd88e6p-1+0x1.f93fb4p-4i
 * Worst known c128: 0.5000 ULP at 0x1p+1+0x0.0000000000b25p-1022i */
template <class Real> CMATH_INLINE Real phase(Complex<Real> z) {
    auto formula = [](auto v) { return angle_of(v.re, v.im); };
    Real angle = is_regular(z) ? evaluate(formula, upper_half(z)) : phase_of_special(z);
    return negated_if(std::signbit(z.im), angle);
}

template <class Real> struct Polar { Real radius, angle; };

template <class Real> CMATH_INLINE Polar<Real> polar(Complex<Real> z) {
    return {abs(z), phase(z)};
}

template <class Number> CMATH_INLINE Complex<Number> log_of(Complex<Number> z) {
    Complex<Number> folded = {magnitude(z.re), magnitude(z.im)};
    return {scale(logarithm(norm_of(z), norm_less_one(folded)), -1),
            negated_if(is_negative(z.im), angle_of(z.re, folded.im))};
}

template <class Real> CMATH_INLINE Complex<Real> log_of_special(Complex<Real> z, Pair factor = 1) {
    Real size = has_infinity(z) ? INFINITY : has_nan(z) ? NAN : -INFINITY;
    return by_conjugation(z, {size, phase_of_special(z, factor)});
}

/* log(|z|^2) / 2 + i phase z, near the unit circle from |z|^2 - 1.
 * Worst known c64: 0.500015 ULP at 0x1.7b5e0ap-9-0x1.306fa6p+0i
 * Worst known c128: 0.5001 ULP at 0x1.2eb133fa75c5bp+0+0x1.fde88d9bf852p-4i */
template <class Real> CMATH_INLINE Complex<Real> log(Complex<Real> z) {
    return is_regular(z) ? evaluate([](auto v) { return log_of(v); }, z) : log_of_special(z);
}

template <class Number> CMATH_INLINE Complex<Number> log10_of(Complex<Number> z) {
    Complex<Number> natural = log_of(z);
    return {natural.re * Number(log10_of_e()), natural.im * Number(log10_of_e())};
}

/* The unrounded log, times 1 / log 10.
 * Worst known c64: 0.500013 ULP at 0x1.611544p-20+0x1.ae8a2ap-1i
 * Worst known c128: 0.5001 ULP at 0x1.2ec2ee31aa7fp+0+0x1.ff66f1e8412f7p-4i */
template <class Real> CMATH_INLINE Complex<Real> log10(Complex<Real> z) {
    auto formula = [](auto v) { return log10_of(v); };
    return is_regular(z) ? evaluate(formula, z) : log_of_special(z, log10_of_e());
}

template <class Real> CMATH_RARE Complex<Real> rare_log(Complex<Real> z) {
    return log(z);
}

/* The quotient of the unrounded logs. A part that cancels is accurate only beside the other.
 * Worst known c64: 0.500022 ULP at 0x1.ae8a5cp-1+0x1.982372p-33i,
 *                                  -0x1.03669ep-78-0x1.1dc8c6p-32i
 * Worst known c128: 0.5002 ULP at -0x1.998ff4a05f175p-5+0x1.c0516adc01c47p-2i,
 *                                 0x1.2fee898c0ee52p+0-0x1.19b6a7073e97bp-4i */
template <class Real> CMATH_INLINE Complex<Real> log_base(Complex<Real> z, Complex<Real> base) {
    if (!is_regular(z) || !is_regular(base) || (base.re == 1 && base.im == 0)) {
        return div_of_special(rare_log(z), rare_log(base));
    }
    return evaluate([](auto u, auto v) { return quotient_of(log_of(u), log_of(v)); }, z, base);
}

/* No standard defines these. They are exp(w log z), except that z^0 is 1. */
template <class Real> CMATH_RARE Complex<Real> pow_of_special(Complex<Real> z, Complex<Real> w) {
    if (is_zero(w)) {
        return {1, 0};
    }
    return exp(mul_of_special(w, rare_log(z)));
}

/* Whether |z^w| is surely between e^-600 and e^600. */
template <class Real> CMATH_INLINE bool power_is_contained(Complex<Real> z, Complex<Real> w) {
    double octaves = std::fabs(exponent_of(std::fmax(std::fabs(z.re), std::fabs(z.im))) + 0.75);
    double log_size = (octaves + 0.75) * log_of_two().high;
    return std::fabs(w.re) * log_size + std::fabs(w.im) * 2 * half_pi().high <= 600;
}

/* exp(w log z), rounded only at the end. The log's error grows by |w log z|.
 * Worst known c64: 0.500000 ULP at 0x1.fffffep-1+0x1.0655fep-75i,
 *                                  -0x1.fffffep-1+0x1.2f1b6cp-108i
 * Worst known c128: 0.5000 ULP at 0x1.fffffffffffffp-1+0x1.359448f68462cp-539i,
 *                                 -0x1p+0-0x1.6574423374903p+0i */
template <class Real> CMATH_INLINE Complex<Real> pow(Complex<Real> z, Complex<Real> w) {
    if (!is_regular(z) || !is_finite(w)) {
        return pow_of_special(z, w);
    }
    auto formula = [](auto u, auto v) {
        auto power = product_of(v, log_of(u));
        return turned(exponential(clamped(power.re, saturation<Real>)), clamped(power.im, DBL_MAX));
    };
    return evaluate_if(power_is_contained(z, w), formula, z, w);
}

} // namespace cmath

#endif
