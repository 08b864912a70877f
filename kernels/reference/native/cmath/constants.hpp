/* Printed by make_constants.py: change that. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_CONSTANTS_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_CONSTANTS_HPP

#include "kernels/reference/native/cmath/pair.hpp"

namespace cmath {

/* pi/2 */
CMATH_INLINE Pair half_pi() {
    return {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
}

/* pi/2 - half_pi().high */
CMATH_INLINE Pair half_pi_rest() {
    return {0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
}

/* log 2 */
CMATH_INLINE Pair log_of_two() {
    return {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
}

/* 1 / log 10 */
CMATH_INLINE Pair log10_of_e() {
    return {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
}

/* atan(sector / 4), for sectors 0 to 4. */
CMATH_INLINE Pair sector_angle(int sector) {
    static const double angles[][2] = {
        {0x0.0p+0, 0x0.0p+0},
        {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
        {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
        {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
        {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
    };
    return {angles[sector][0], angles[sector][1]};
}

/* 2/pi in base 2^64. Word 0 is the integer part. */
CMATH_INLINE uint64_t two_over_pi_word(int index) {
    static const uint64_t words[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
        0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
        0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
        0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
    };
    return words[index];
}

} // namespace cmath

#endif
