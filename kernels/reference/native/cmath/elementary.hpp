/* Real functions of any Number, each with about the relative error of its series. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_ELEMENTARY_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_ELEMENTARY_HPP

#include "kernels/reference/native/cmath/reduction.hpp"
#include "kernels/reference/native/cmath/series.hpp"

namespace cmath {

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
