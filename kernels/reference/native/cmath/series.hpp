/* The three Taylor series that all the functions come down to. Each is good to 2^-39 in a double,
 * and to 2^-62 in a Pair or a Scaled. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_SERIES_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_SERIES_HPP

#include "kernels/reference/native/cmath/scaled.hpp"

namespace cmath {

constexpr double factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1);
}

/* A series is the sum of s^k / divisor<k>. */

/* cosh r at s = r^2, and cos r at s = -r^2. |r| <= pi/4. */
struct CosineSeries {
    static constexpr int double_terms = 7, pair_terms = 10;
    template <int k> static constexpr double divisor = factorial(2 * k);
};

/* sinh(r) / r at s = r^2, and sin(r) / r at s = -r^2. |r| <= pi/4. */
struct SineSeries {
    static constexpr int double_terms = 7, pair_terms = 9;
    template <int k> static constexpr double divisor = factorial(2 * k + 1);
};

/* atanh(r) / r at s = r^2, and atan(r) / r at s = -r^2. |r| <= 0.172. */
struct ArctangentSeries {
    static constexpr int double_terms = 7, pair_terms = 12;
    template <int k> static constexpr double divisor = 2 * k + 1;
};

template <class Series, int first, int end> CMATH_INLINE double horner(double s) {
    constexpr double coefficient = 1 / Series::template divisor<first>;
    if constexpr (first + 1 == end) {
        return coefficient;
    } else {
        return std::fma(horner<Series, first + 1, end>(s), s, coefficient);
    }
}

template <class Series> CMATH_INLINE double sum_of(double s) {
    return horner<Series, 0, Series::double_terms>(s);
}

/* 1 / divisor + rest, where `rest` is the smaller. */
CMATH_INLINE Pair add_coefficient(double divisor, Pair rest) {
    Pair coefficient = Pair(1) / divisor;
    Pair sum = ordered_sum(coefficient.high, rest.high);
    return {sum.high, sum.low + (coefficient.low + rest.low)};
}

/* All but three terms come to less than 2^-11 of the sum, so a double does for them. */
template <class Series> CMATH_INLINE Pair sum_of(Pair s) {
    double tail = horner<Series, 3, Series::pair_terms>(s.high);
    Pair sum = add_coefficient(Series::template divisor<2>, s * tail);
    sum = add_coefficient(Series::template divisor<1>, s * sum);
    return add_coefficient(Series::template divisor<0>, s * sum);
}

template <class Series> CMATH_RARE Scaled sum_of(Scaled s) {
    return sum_of<Series>(Pair(leading(s), trailing(s)));
}

} // namespace cmath

#endif
