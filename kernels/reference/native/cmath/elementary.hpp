/* Real functions of any Number, each with about the relative error of its series. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_ELEMENTARY_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_ELEMENTARY_HPP

#include "kernels/reference/native/cmath/constants.hpp"
#include "kernels/reference/native/cmath/scaled.hpp"

namespace cmath {

/* Takes whole quarter turns out of an angle. No double is closer than 2^-61 to a multiple of pi/2
 * other than zero, so the remainder needs 61 bits beyond those that are wanted of it. */

/* quarters * pi/2 + remainder, modulo 2 pi. |remainder| is at most a hair over pi/4. */
template <class Number> struct Turn {
    int quarters;
    Number remainder;
};

/* 64 bits of 2/pi, the first of which has the weight 2^-position. */
CMATH_INLINE uint64_t two_over_pi_bits(int position) {
    int word = (position + 63) / 64;
    int shift = (position + 63) % 64;
    return two_over_pi_word(word) << shift | two_over_pi_word(word + 1) >> 1 >> (63 - shift);
}

/* Payne and Hanek's method. The angle is an integer times 2^exponent, so the bits of 2/pi before
 * position exponent - 1 add only whole turns. The next 192 give the fraction to 2^-128. */
CMATH_RARE Turn<Pair> reduce_huge(double angle) {
    constexpr uint64_t hidden_bit = uint64_t{1} << 52;
    __uint128_t integer = (bits_of(angle) & (hidden_bit - 1)) | hidden_bit;
    int position = exponent_of(angle) - 52 - 1;
    __uint128_t lowest = integer * two_over_pi_bits(position + 128);
    __uint128_t product = (integer * two_over_pi_bits(position) << 64) +
                          integer * two_over_pi_bits(position + 64) + (lowest >> 64);
    __uint128_t fraction = product << 2 | static_cast<uint64_t>(lowest) >> 62;
    /* Read as signed, a fraction from 1/2 up counts back from the next quarter turn. */
    auto upper = static_cast<int64_t>(fraction >> 64);
    auto lower = static_cast<uint64_t>(fraction);
    int quarters = static_cast<int>(product >> 126) + (upper < 0);
    Pair turns = exact_sum(static_cast<double>(upper >> 32) * 0x1p-32,
                           static_cast<uint32_t>(upper) * 0x1p-64);
    turns = turns + static_cast<uint32_t>(lower >> 32) * 0x1p-96;
    turns = turns + static_cast<uint32_t>(lower) * 0x1p-128;
    return {angle < 0 ? -quarters : quarters, negated_if(angle < 0, turns * half_pi())};
}

/* Below 2^30, Cody and Waite's method: the fma is exact, and the rest of pi/2 leaves an error of
 * 2^-128 in a Pair. In a double it leaves 2^-76, and no float comes closer than 2^-30. */
template <class Number> CMATH_INLINE Turn<Number> reduce(double angle) {
    if (std::fabs(angle) >= 0x1p30) {
        Turn<Pair> turn = reduce_huge(angle);
        return {turn.quarters, Number(turn.remainder)};
    }
    Whole quarters = nearest_to_product(angle, 1 / half_pi().high);
    double rough = std::fma(-quarters.value, half_pi().high, angle);
    return {quarters.integer, Number(half_pi_rest()) * -quarters.value + rough};
}

/* The three Taylor series that all the functions come down to. Each is good to 2^-39 in a double,
 * and to 2^-62 in a Pair or a Scaled. */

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

template <class Number> struct CosineSine { Number cosine, sine; };

/* cos and sin. */
template <class Number> CMATH_INLINE CosineSine<Number> circular(Number angle) {
    Turn<Number> turn = reduce<Number>(leading(angle));
    /* Only pow's angle has a trailing part. That can take r to pi/2 and the series' error to 2^-46,
     * but only in an angle whose own error is far greater. */
    if (trailing(angle) != 0) {
        Turn<Number> rest = reduce<Number>(trailing(angle));
        turn = {turn.quarters + rest.quarters, turn.remainder + rest.remainder};
    }
    Number r = turn.remainder;
    Number cosine = sum_of<CosineSeries>(-(r * r));
    Number sine = r * sum_of<SineSeries>(-(r * r));
    bool odd = (turn.quarters & 1) != 0;
    return {negated_if(((turn.quarters + 1) & 2) != 0, odd ? sine : cosine),
            negated_if((turn.quarters & 2) != 0, odd ? cosine : sine)};
}

/* x = doublings * log 2 + r, with |r| <= 0.35. */
template <class Number> struct Growth {
    int doublings;
    Number cosh_r, sinh_r;
};

template <class Number> CMATH_INLINE Growth<Number> growth_of(Number x) {
    Whole doublings = nearest_to_product(leading(x), 1 / log_of_two().high);
    Number r = x - Number(log_of_two()) * doublings.value;
    return {doublings.integer, sum_of<CosineSeries>(r * r), r * sum_of<SineSeries>(r * r)};
}

/* e^x, which must be within the Number's range. */
template <class Number> CMATH_INLINE Number exponential(Number x) {
    Growth<Number> growth = growth_of(x);
    return scale(growth.cosh_r + growth.sinh_r, growth.doublings);
}

/* cosh and sinh, which must be within the Number's range. */
template <class Number> CMATH_INLINE CosineSine<Number> hyperbolic(Number x) {
    Growth<Number> growth = growth_of(x);
    Number rising = scale(growth.cosh_r + growth.sinh_r, growth.doublings - 1);
    Number falling = scale(growth.cosh_r - growth.sinh_r, -growth.doublings - 1);
    return {rising + falling, growth.doublings == 0 ? growth.sinh_r : rising - falling};
}

/* The log of a positive value. Near 1 it is taken from `excess`, which is value - 1.
 * value = 2^k (1 + f), and log(1 + f) = 2 atanh(f / (f + 2)). */
template <class Number> CMATH_INLINE Number logarithm(Number value, Number excess) {
    constexpr double about_root_two = 1.4142;
    int k = exponent_of(value * about_root_two);
    Number f = k == 0 ? excess : scale(value, -k) - 1.0;
    Number r = f / (f + 2.0);
    return Number(log_of_two()) * static_cast<double>(k) +
           scale(r, 1) * sum_of<ArctangentSeries>(r * r);
}

template <class Number> CMATH_INLINE Number logarithm_of_one_plus(Number excess) {
    return logarithm(excess + 1.0, excess);
}

/* atan t for t from 0 to 1, as atan c + atan((t - c) / (1 + t c)) with c the nearest quarter. */
template <class Number> CMATH_INLINE Number arctangent(Number t) {
    Whole sector = nearest_to_product(leading(t), 4);
    double c = sector.value / 4;
    Number r = (t - c) / (t * c + 1.0);
    return Number(sector_angle(sector.integer)) + r * sum_of<ArctangentSeries>(-(r * r));
}

/* The angle of (x, y), from 0 to pi. y is not negative, and x and y are not both zero. */
template <class Number> CMATH_INLINE Number angle_of(Number x, Number y) {
    bool leftward = is_negative(x);
    Number run = magnitude(x);
    bool steep = run < y;
    Number from_axis = arctangent((steep ? run : y) / (steep ? y : run));
    double quarters = steep ? 1 : leftward ? 2 : 0;
    return Number(half_pi()) * quarters + negated_if(steep != leftward, from_axis);
}

} // namespace cmath

#endif
