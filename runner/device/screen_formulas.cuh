/* Functions of f32 and c64 inputs in double, for the GPU's screen. Products of two floats are exact
 * in double and cannot leave its range, so the complex forms need no scaling; they subtract only
 * exact quantities, so each part is accurate. */
#ifndef RUNNER_DEVICE_SCREEN_FORMULAS_CUH
#define RUNNER_DEVICE_SCREEN_FORMULAS_CUH

#include "suites/engines/hunt/screen.h"

namespace screen_formulas {

struct pair {
    double re, im;
};

SCREEN_FUNCTION pair swapped(pair z) {
    return {z.im, z.re};
}

SCREEN_FUNCTION double norm(pair z) {
    return z.re * z.re + z.im * z.im;
}

SCREEN_FUNCTION double norm_less_one(pair z) {
    const double larger = fmax(fabs(z.re), fabs(z.im));
    const double smaller = fmin(fabs(z.re), fabs(z.im));
    return (larger * larger - 1) + smaller * smaller;
}

SCREEN_FUNCTION pair product(pair z, pair w) {
    return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

SCREEN_FUNCTION pair quotient(pair z, pair w) {
    const pair scaled = product(z, {w.re, -w.im});
    return {scaled.re / norm(w), scaled.im / norm(w)};
}

SCREEN_FUNCTION pair scaled_cis(double first, double second, double angle) {
    return {first * cos(angle), second * sin(angle)};
}

/* e^300 overflows any product with a float, and its square still fits a double. */
SCREEN_FUNCTION double limited(double x) {
    return fabs(x) > 300 ? copysign(300.0, x) : x;
}

SCREEN_FUNCTION pair exponential(pair z) {
    const double modulus = exp(limited(z.re));
    return scaled_cis(modulus, modulus, z.im);
}

SCREEN_FUNCTION pair hyperbolic_sine(pair z) {
    return scaled_cis(sinh(limited(z.re)), cosh(limited(z.re)), z.im);
}

SCREEN_FUNCTION pair hyperbolic_cosine(pair z) {
    return scaled_cis(cosh(limited(z.re)), sinh(limited(z.re)), z.im);
}

SCREEN_FUNCTION pair hyperbolic_tangent(pair z) {
    const double sine = sinh(limited(z.re));
    const pair turn = scaled_cis(1, 1, z.im);
    const double divisor = sine * sine + turn.re * turn.re;
    return {sine * sqrt(1 + sine * sine) / divisor, turn.im * turn.re / divisor};
}

SCREEN_FUNCTION pair logarithm(pair z, double scale = 1) {
    const double twice = norm(z) > 0.5 ? log1p(norm_less_one(z)) : log(norm(z));
    return {scale * twice / 2, scale * atan2(z.im, z.re)};
}

SCREEN_FUNCTION pair root(pair z) {
    const double larger = sqrt((sqrt(norm(z)) + fabs(z.re)) / 2);
    const double smaller = larger > 0 ? fabs(z.im) / (2 * larger) : 0;
    return z.re < 0 ? pair{smaller, copysign(larger, z.im)} : pair{larger, copysign(smaller, z.im)};
}

/* asin z, or acos z, from the roots of 1 - z and 1 + z (Kahan, 1987). */
SCREEN_FUNCTION pair arc(pair z, bool of_cosine) {
    const pair minus = root({1 - z.re, -z.im});
    const pair plus = root({1 + z.re, z.im});
    const double rise = asinh(minus.re * plus.im - minus.im * plus.re);
    return of_cosine ? pair{2 * atan2(minus.re, plus.re), -rise}
                     : pair{atan2(z.re, minus.re * plus.re - minus.im * plus.im), rise};
}

SCREEN_FUNCTION pair area_cosine(pair z) {
    const pair angle = arc(z, true);
    return {fabs(angle.im), copysign(angle.re, z.im)};
}

SCREEN_FUNCTION pair area_tangent(pair z) {
    const double x = fabs(z.re);
    return {copysign(log1p(4 * x / norm({1 - x, z.im})) / 4, z.re),
            atan2(2 * z.im, 0 - norm_less_one(z)) / 2};
}

SCREEN_FUNCTION pair power(pair z, pair w, double &condition) {
    const pair exponent = product(w, logarithm(z));
    condition = 1 + sqrt(norm(exponent));
    return exponential(exponent);
}

// clang-format off
enum class function {
    exp, expm1, log, log1p, log2, log10, sin, cos, tan, asin, acos, atan,
    sinh, cosh, tanh, asinh, acosh, atanh, sqrt, cbrt, atan2, hypot, pow, divide,
    abs, phase, polar, rect, mul, div, log_base, none
};

inline function function_named(const char *name) {
    const char *const names[] = {
        "exp", "expm1", "log", "log1p", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan",
        "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "sqrt", "cbrt", "atan2", "hypot", "pow",
        "divide", "abs", "phase", "polar", "rect", "mul", "div", "log_base"
    };
    int index = 0;
    while (index < static_cast<int>(function::none) && strcmp(names[index], name) != 0) {
        index++;
    }
    return static_cast<function>(index);
}

SCREEN_FUNCTION double real_value(function chosen, double x, double y) {
    switch (chosen) {
    case function::exp: return exp(x);
    case function::expm1: return expm1(x);
    case function::log: return log(x);
    case function::log1p: return log1p(x);
    case function::log2: return log2(x);
    case function::log10: return log10(x);
    case function::sin: return sin(x);
    case function::cos: return cos(x);
    case function::tan: return tan(x);
    case function::asin: return asin(x);
    case function::acos: return acos(x);
    case function::atan: return atan(x);
    case function::sinh: return sinh(x);
    case function::cosh: return cosh(x);
    case function::tanh: return tanh(x);
    case function::asinh: return asinh(x);
    case function::acosh: return acosh(x);
    case function::atanh: return atanh(x);
    case function::sqrt: return sqrt(x);
    case function::cbrt: return cbrt(x);
    case function::atan2: return atan2(x, y);
    case function::hypot: return hypot(x, y);
    case function::pow: return pow(x, y);
    default: return x / y;
    }
}

SCREEN_FUNCTION pair complex_value(function chosen, pair z, pair w, double &condition) {
    switch (chosen) {
    case function::abs: return {sqrt(norm(z)), 0};
    case function::phase: return {atan2(z.im, z.re), 0};
    case function::polar: return {sqrt(norm(z)), atan2(z.im, z.re)};
    case function::rect: return scaled_cis(z.re, z.re, z.im);
    case function::mul: return product(z, w);
    case function::div: return quotient(z, w);
    case function::pow: return power(z, w, condition);
    case function::log_base: return quotient(logarithm(z), logarithm(w));
    case function::exp: return exponential(z);
    case function::log: return logarithm(z);
    case function::log10: return logarithm(z, M_LOG10E);
    case function::sqrt: return root(z);
    case function::sin: return swapped(hyperbolic_sine(swapped(z)));
    case function::cos: return hyperbolic_cosine({-z.im, z.re});
    case function::tan: return swapped(hyperbolic_tangent(swapped(z)));
    case function::sinh: return hyperbolic_sine(z);
    case function::cosh: return hyperbolic_cosine(z);
    case function::tanh: return hyperbolic_tangent(z);
    case function::asin: return arc(z, false);
    case function::acos: return arc(z, true);
    case function::atan: return swapped(area_tangent(swapped(z)));
    case function::asinh: return swapped(arc(swapped(z), false));
    case function::acosh: return area_cosine(z);
    default: return area_tangent(z);
    }
}
// clang-format on

template <bool is_complex> SCREEN_FUNCTION screen_value value(function chosen, const double at[4]) {
    if constexpr (is_complex) {
        double condition = 1;
        const pair result = complex_value(chosen, {at[0], at[1]}, {at[2], at[3]}, condition);
        return {{result.re, result.im}, condition};
    } else {
        return {{real_value(chosen, at[0], at[1]), 0}, 1};
    }
}

} // namespace screen_formulas

#endif
