#include "reference/rng/generators.h"

uint64_t sobol_word(const uint64_t *directions, int bits, uint64_t index) {
    index &= UINT64_MAX >> (64 - bits);
    uint64_t word = directions[bits];
    for (uint64_t gray = index ^ (index >> 1); gray != 0; gray &= gray - 1) {
        word ^= directions[__builtin_ctzll(gray)];
    }
    return word;
}
