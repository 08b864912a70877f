/* Takes whole quarter turns out of an angle. No double is closer than 2^-61 to a multiple of pi/2
 * other than zero, so the remainder needs 61 bits beyond those that are wanted of it. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_REDUCTION_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_REDUCTION_HPP

#include "kernels/reference/native/cmath/constants.hpp"

namespace cmath {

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

} // namespace cmath

#endif
