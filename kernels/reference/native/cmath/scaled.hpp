/* A Pair with an exponent of its own. Nothing overflows or underflows before the one rounding at
 * the end, so a formula needs no second form for huge, tiny or subnormal values. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_SCALED_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_SCALED_HPP

#include "kernels/reference/native/cmath/pair.hpp"

namespace cmath {

/* significand * 2^exponent. The significand's high part is zero, or from 1 to 2 in size. */
struct Scaled {
    /* Below that of any other value, so that zero is the smaller operand of a sum. */
    static constexpr int exponent_of_zero = -(1 << 24);

    Pair significand;
    int exponent;

    /* value * 2^shift, where `value` is zero or normal, and under 2^1023. */
    CMATH_INLINE Scaled(Pair value, int shift = 0)
        : significand(is_zero(value) ? value : scale(value, -exponent_of(value))),
          exponent(is_zero(value) ? exponent_of_zero : shift + exponent_of(value)) {
    }

    /* Any finite value. */
    CMATH_INLINE Scaled(double value)
        : Scaled(std::fabs(value) < 1 ? Scaled(value * 0x1p64, -64) : Scaled(value / 2, 1)) {
    }
};

CMATH_INLINE Scaled operator-(Scaled a) {
    a.significand = -a.significand;
    return a;
}

CMATH_RARE Scaled operator+(Scaled a, Scaled b) {
    constexpr int negligible = -300;
    int exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    auto aligned = [exponent](Scaled term) {
        int shift = term.exponent - exponent;
        return shift < negligible ? Pair(0) : scale(term.significand, shift);
    };
    return {cancelling_sum(aligned(a), aligned(b)), exponent};
}

CMATH_INLINE Scaled cancelling_sum(Scaled a, Scaled b) {
    return a + b;
}

CMATH_INLINE Scaled operator-(Scaled a, Scaled b) {
    return a + -b;
}

CMATH_RARE Scaled operator*(Scaled a, Scaled b) {
    return {a.significand * b.significand, a.exponent + b.exponent};
}

CMATH_RARE Scaled operator/(Scaled a, Scaled b) {
    return {a.significand / b.significand, a.exponent - b.exponent};
}

CMATH_INLINE bool operator<(Scaled a, Scaled b) {
    return (a - b).significand.high < 0;
}

/* a * 2^exponent, for `a` under 4 and any exponent. */
CMATH_INLINE double scale_far(double a, int exponent) {
    constexpr int beyond = 1200;
    exponent = exponent < -beyond ? -beyond : exponent > beyond ? beyond : exponent;
    return scale(scale(a, exponent / 2), exponent - exponent / 2);
}

CMATH_INLINE double leading(Scaled a) {
    return scale_far(a.significand.high, a.exponent);
}

CMATH_INLINE double trailing(Scaled a) {
    return scale_far(a.significand.low, a.exponent);
}

CMATH_INLINE bool is_zero(Scaled a) {
    return is_zero(a.significand);
}

CMATH_INLINE int exponent_of(Scaled a) {
    return a.exponent;
}

CMATH_INLINE Scaled scale(Scaled a, int exponent) {
    a.exponent += exponent;
    return a;
}

CMATH_RARE Scaled root(Scaled a) {
    int odd = a.exponent & 1;
    return {root(scale(a.significand, odd)), (a.exponent - odd) / 2};
}

/* Rounds once, to a subnormal too. */
CMATH_RARE double nearest_double(Scaled a) {
    double nearest = scale_far(static_cast<double>(a.significand), a.exponent);
    if (std::fabs(nearest) > DBL_MIN) {
        return nearest;
    }
    /* In units of DBL_MIN, subnormals are spaced as the doubles from 1 to 2 are. */
    Scaled units = scale(magnitude(a), 1022);
    Pair shifted = Pair(leading(units), trailing(units)) + 1.0;
    return std::copysign((shifted.high - 1) * DBL_MIN, nearest);
}

} // namespace cmath

#endif
