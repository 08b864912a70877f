/* Double-double numbers: about 100 bits, for values that stay well inside a double's range. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_PAIR_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_PAIR_HPP

#include "kernels/reference/native/cmath/scalar.hpp"

namespace cmath {

/* high + low, with `low` within a few ULPs of `high`. Only sums renormalise; so a product, quotient
 * or root costs less, and has IEEE's sign if it is zero. A product of two doubles is exact. */
struct Pair {
    double high, low;

    CMATH_INLINE Pair(double value, double rest = 0) : high(value), low(rest) {
    }

    /* Rounds once. */
    CMATH_INLINE explicit operator double() const {
        return low == 0 ? high : high + low;
    }
};

/* Knuth's two-sum. */
CMATH_INLINE Pair exact_sum(double a, double b) {
    double sum = a + b;
    double share_of_b = sum - a;
    return {sum, (a - (sum - share_of_b)) + (b - share_of_b)};
}

/* Dekker's, which is exact if `large` is a multiple of the ULP of `small`. */
CMATH_INLINE Pair ordered_sum(double large, double small) {
    double sum = large + small;
    return {sum, small - (sum - large)};
}

CMATH_INLINE Pair operator-(Pair a) {
    return {-a.high, -a.low};
}

CMATH_INLINE Pair operator+(Pair a, double b) {
    Pair sum = exact_sum(a.high, b);
    return ordered_sum(sum.high, sum.low + a.low);
}

/* The error is 2^-104 of the larger operand, not of the sum: see cancelling_sum. */
CMATH_INLINE Pair operator+(Pair a, Pair b) {
    Pair sum = exact_sum(a.high, b.high);
    return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

CMATH_INLINE Pair cancelling_sum(Pair a, Pair b) {
    Pair highs = exact_sum(a.high, b.high);
    Pair lows = exact_sum(a.low, b.low);
    Pair sum = ordered_sum(highs.high, highs.low + lows.high);
    return ordered_sum(sum.high, sum.low + lows.low);
}

CMATH_INLINE Pair operator-(Pair a, double b) {
    return a + -b;
}

CMATH_INLINE Pair operator-(Pair a, Pair b) {
    return a + -b;
}

CMATH_INLINE Pair operator*(Pair a, double b) {
    double product = a.high * b;
    return {product, std::fma(a.low, b, std::fma(a.high, b, -product))};
}

CMATH_INLINE Pair operator*(Pair a, Pair b) {
    Pair product = a * b.high;
    return {product.high, std::fma(a.high, b.low, product.low)};
}

CMATH_INLINE Pair operator/(Pair a, Pair b) {
    double reciprocal = 1 / b.high;
    double quotient = a.high * reciprocal;
    double remainder = std::fma(-quotient, b.high, a.high) + std::fma(-quotient, b.low, a.low);
    return {quotient, remainder * reciprocal};
}

/* Nearly equal values may compare either way. */
CMATH_INLINE bool operator<(Pair a, Pair b) {
    return a.high < b.high;
}

CMATH_INLINE double leading(Pair a) {
    return a.high;
}

CMATH_INLINE double trailing(Pair a) {
    return a.low;
}

CMATH_INLINE bool is_zero(Pair a) {
    return a.high == 0;
}

CMATH_INLINE int exponent_of(Pair a) {
    return exponent_of(a.high);
}

CMATH_INLINE Pair scale(Pair a, int exponent) {
    return {scale(a.high, exponent), scale(a.low, exponent)};
}

CMATH_INLINE Pair root(Pair a) {
    double estimate = std::sqrt(a.high);
    double remainder = std::fma(-estimate, estimate, a.high) + a.low;
    return {estimate, is_zero(a) ? 0 : remainder * (0.5 / estimate)};
}

} // namespace cmath

#endif
