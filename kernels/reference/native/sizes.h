/* The arithmetic of launch shapes. */
#ifndef KERNELS_REFERENCE_NATIVE_SIZES_H
#define KERNELS_REFERENCE_NATIVE_SIZES_H

#include <stdint.h>

static inline int64_t smaller(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static inline int64_t larger(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static inline int64_t divide_up(int64_t number, int64_t divisor) {
    return (number + divisor - 1) / divisor;
}

static inline int64_t round_up(int64_t number, int64_t unit) {
    return divide_up(number, unit) * unit;
}

/* The least power of two that reaches `wanted`, but at most `limit`, itself a power of two. */
static inline int64_t power_of_two(int64_t wanted, int64_t limit) {
    int64_t power = 1;
    while (power < wanted && power < limit) {
        power *= 2;
    }
    return power;
}

#endif
