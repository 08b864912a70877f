/* Functions of f32 and c64 inputs in double, for the GPU's screen. Products of two floats are exact
 * in double and cannot leave its range, so the complex forms need no scaling; they subtract only
 * exact quantities, so each part is accurate. */
#ifndef RUNNER_DEVICE_SCREEN_FORMULAS_CUH
#define RUNNER_DEVICE_SCREEN_FORMULAS_CUH

#include "reference/real_function_list.h"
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

#define COMPLEX_FORMULAS(ROW)                                                                      \
    ROW(abs, (pair{sqrt(norm(z)), 0}))                                                             \
    ROW(phase, (pair{atan2(z.im, z.re), 0}))                                                       \
    ROW(polar, (pair{sqrt(norm(z)), atan2(z.im, z.re)}))                                           \
    ROW(rect, scaled_cis(z.re, z.re, z.im))                                                        \
    ROW(mul, product(z, w))                                                                        \
    ROW(div, quotient(z, w))                                                                       \
    ROW(pow, power(z, w, condition))                                                               \
    ROW(log_base, quotient(logarithm(z), logarithm(w)))                                            \
    ROW(exp, exponential(z))                                                                       \
    ROW(log, logarithm(z))                                                                         \
    ROW(log10, logarithm(z, M_LOG10E))                                                             \
    ROW(sqrt, root(z))                                                                             \
    ROW(sin, swapped(hyperbolic_sine(swapped(z))))                                                 \
    ROW(cos, hyperbolic_cosine({-z.im, z.re}))                                                     \
    ROW(tan, swapped(hyperbolic_tangent(swapped(z))))                                              \
    ROW(sinh, hyperbolic_sine(z))                                                                  \
    ROW(cosh, hyperbolic_cosine(z))                                                                \
    ROW(tanh, hyperbolic_tangent(z))                                                               \
    ROW(asin, arc(z, false))                                                                       \
    ROW(acos, arc(z, true))                                                                        \
    ROW(atan, swapped(area_tangent(swapped(z))))                                                   \
    ROW(asinh, swapped(arc(swapped(z), false)))                                                    \
    ROW(acosh, area_cosine(z))                                                                     \
    ROW(atanh, area_tangent(z))

#define ENUMERATOR(name, ...) name,
#define SPELLED(name, ...) #name,
#define REAL_CASE(name, inputs, exact, screened)                                                   \
    case real_function::name:                                                                      \
        return {{screened, 0}, 1};
#define COMPLEX_CASE(name, formula)                                                                \
    case complex_function::name:                                                                   \
        result = formula;                                                                          \
        break;

enum class real_function { REAL_FUNCTIONS(ENUMERATOR) };
enum class complex_function { COMPLEX_FORMULAS(ENUMERATOR) };

/* A function's place in its list, which a kernel can switch on. */
inline int number_of(const char *name, bool is_complex) {
    const char *const real_names[] = {REAL_FUNCTIONS(SPELLED) nullptr};
    const char *const complex_names[] = {COMPLEX_FORMULAS(SPELLED) nullptr};
    const char *const *names = is_complex ? complex_names : real_names;
    int number = 0;
    while (names[number] != nullptr && strcmp(names[number], name) != 0) {
        number++;
    }
    return number;
}

template <bool is_complex> SCREEN_FUNCTION screen_value value(int number, const double at[4]) {
    pair result = {NAN, NAN};
    double condition = 1;
    if constexpr (is_complex) {
        const pair z = {at[0], at[1]};
        const pair w = {at[2], at[3]};
        switch (static_cast<complex_function>(number)) { COMPLEX_FORMULAS(COMPLEX_CASE) }
    } else {
        const double x = at[0];
        const double y = at[1];
        switch (static_cast<real_function>(number)) { REAL_FUNCTIONS(REAL_CASE) }
    }
    return {{result.re, result.im}, condition};
}

} // namespace screen_formulas

#endif
