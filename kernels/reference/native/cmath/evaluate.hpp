/* Runs a formula in a Number that suits its operands, and rounds the result once.
 *
 *     c64                                   double   holds the fourth power of any float
 *     c128, parts zero or 2^-200 to 2^200   Pair     likewise
 *     other c128                            Scaled
 */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_EVALUATE_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_EVALUATE_HPP

#include "kernels/reference/native/cmath/scaled.hpp"

#include <type_traits>

namespace cmath {

CMATH_INLINE float rounded(double a) {
    return static_cast<float>(a);
}

CMATH_INLINE double rounded(Pair a) {
    return static_cast<double>(a);
}

CMATH_INLINE double rounded(Scaled a) {
    return nearest_double(a);
}

template <class Number> CMATH_INLINE auto rounded(Complex<Number> z) {
    return Complex<decltype(rounded(z.re))>{rounded(z.re), rounded(z.im)};
}

template <class Number, class Real> CMATH_INLINE Complex<Number> widened(Complex<Real> z) {
    return {Number(z.re), Number(z.im)};
}

CMATH_INLINE bool is_moderate(double part) {
    int exponent = exponent_of(part);
    return (exponent >= -200 && exponent < 200) || part == 0;
}

template <class Formula, class... Operands>
CMATH_RARE auto evaluate_scaled(Formula formula, Operands... operands) {
    return rounded(formula(widened<Scaled>(operands)...));
}

/* The operands are finite. `contained` is false if the formula may leave a Pair's range although
 * its operands are moderate. */
template <class Formula, class... Reals>
CMATH_INLINE auto evaluate_if([[maybe_unused]] bool contained, Formula formula,
                              Complex<Reals>... operands) {
    if constexpr ((std::is_same_v<Reals, float> && ...)) {
        return rounded(formula(widened<double>(operands)...));
    } else {
        bool moderate = ((is_moderate(operands.re) && is_moderate(operands.im)) && ...);
        return contained && moderate ? rounded(formula(widened<Pair>(operands)...))
                                     : evaluate_scaled(formula, operands...);
    }
}

template <class Formula, class... Reals>
CMATH_INLINE auto evaluate(Formula formula, Complex<Reals>... operands) {
    return evaluate_if(true, formula, operands...);
}

} // namespace cmath

#endif
