/* An exact sum of floats as one long integer, and its rounding. For the host and the device. */
#ifndef KERNELS_REFERENCE_NATIVE_REDUCE_EXACT_TOTAL_H
#define KERNELS_REFERENCE_NATIVE_REDUCE_EXACT_TOTAL_H

#include "kernels/reference/native/fold/space.h"

/* The range of f64 is 2098 bits, and adding 2^63 values takes 63 more and a sign. */
enum { EXACT_DIGIT_BITS = 32, EXACT_DIGITS_MAX = 68 };

enum {
    EXACT_SAW_NAN = 1,
    EXACT_SAW_PLUS_INFINITY = 2,
    EXACT_SAW_MINUS_INFINITY = 4,
    EXACT_SAW_MINUS_ZERO = 8,
    EXACT_SAW_NOT_MINUS_ZERO = 16
};

/* The sum of digits[i] * 2^(32 i), in units of the format's smallest subnormal. A digit is signed
 * and has room for 2^31 additions, so carries wait until the end. */
typedef struct exact_total {
    int64_t digits[EXACT_DIGITS_MAX];
    uint32_t seen;
} exact_total;

typedef struct exact_format {
    int fraction_bits;
    int exponent_bits;
} exact_format;

FOLD_SHARED int exact_digit_count(exact_format format) {
    return ((1 << format.exponent_bits) + format.fraction_bits + 62) / EXACT_DIGIT_BITS + 1;
}

/* A finite value is magnitude * 2^position units. Any other has magnitude 0. */
typedef struct exact_term {
    uint64_t magnitude;
    uint32_t position;
    bool negative;
    uint32_t seen;
} exact_term;

FOLD_SHARED exact_term exact_term_of(uint64_t bits, exact_format format) {
    uint32_t top_exponent = (1U << format.exponent_bits) - 1;
    uint64_t hidden = UINT64_C(1) << format.fraction_bits;
    uint32_t exponent = (uint32_t)(bits >> format.fraction_bits) & top_exponent;
    uint64_t sign = hidden << format.exponent_bits;
    exact_term term = {bits & (hidden - 1), 0, (bits & sign) != 0, 0};
    term.seen = bits == sign ? EXACT_SAW_MINUS_ZERO : EXACT_SAW_NOT_MINUS_ZERO;
    if (exponent == top_exponent) {
        term.seen = term.magnitude != 0 ? EXACT_SAW_NAN
                    : term.negative     ? EXACT_SAW_MINUS_INFINITY
                                        : EXACT_SAW_PLUS_INFINITY;
        term.magnitude = 0;
    } else if (exponent != 0) {
        term.magnitude |= hidden;
        term.position = exponent - 1;
    }
    return term;
}

/* Digit `i`, from 0 to 2, of the term's magnitude moved up by its position within a digit. */
FOLD_SHARED uint32_t exact_piece(exact_term term, int i) {
    uint32_t shift = term.position % EXACT_DIGIT_BITS;
    return (uint32_t)(i == 0 ? term.magnitude << shift
                      : i == 1
                          ? term.magnitude >> (EXACT_DIGIT_BITS - shift)
                          : (term.magnitude >> EXACT_DIGIT_BITS) >> (EXACT_DIGIT_BITS - shift));
}

FOLD_SHARED void exact_add(exact_total *total, exact_term term) {
    for (int i = 0; i < 3; i++) {
        int64_t piece = exact_piece(term, i);
        total->digits[term.position / EXACT_DIGIT_BITS + i] += term.negative ? -piece : piece;
    }
    total->seen |= term.seen;
}

/* Multiplies by `sign` and leaves each digit in [0, 2^32). Returns whether that is negative, in
 * which case a second call with -1 gives the magnitude. */
FOLD_SHARED bool exact_carry(int64_t *digits, int count, int sign) {
    int64_t carry = 0;
    for (int i = 0; i < count; i++) {
        carry += sign * digits[i];
        digits[i] = carry & UINT32_MAX;
        carry >>= EXACT_DIGIT_BITS;
    }
    return carry < 0;
}

FOLD_SHARED int exact_bit_length(uint64_t digit) {
#ifdef __CUDA_ARCH__
    return 64 - __clzll(digit);
#else
    return digit == 0 ? 0 : 64 - __builtin_clzll(digit);
#endif
}

/* The bits of the float nearest to a carried magnitude, ties to even; past the largest, more. */
FOLD_SHARED uint64_t exact_nearest(const int64_t *digits, int count, exact_format format) {
    int top = count - 1;
    while (top > 0 && digits[top] == 0) {
        top--;
    }
    int dropped = top * EXACT_DIGIT_BITS + exact_bit_length(digits[top]) - format.fraction_bits - 1;
    if (dropped <= 0) {
        return (uint64_t)digits[1] << EXACT_DIGIT_BITS | (uint64_t)digits[0];
    }
    /* The significand and the bit below it. */
    int first = (dropped - 1) / EXACT_DIGIT_BITS;
    int shift = (dropped - 1) % EXACT_DIGIT_BITS;
    uint64_t kept = (uint64_t)digits[first] >> shift;
    for (int i = first + 1; i <= top; i++) {
        kept |= (uint64_t)digits[i] << ((i - first) * EXACT_DIGIT_BITS - shift);
    }
    int64_t below = digits[first] & ((INT64_C(1) << shift) - 1);
    for (int i = 0; i < first; i++) {
        below |= digits[i];
    }
    bool up = (kept & 1) != 0 && (below != 0 || (kept & 2) != 0);
    /* The hidden bit, and a carry out of the significand, both land in the exponent. */
    return ((uint64_t)dropped << format.fraction_bits) + (kept >> 1) + up;
}

/* The bits of the correctly rounded sum. Spoils the digits. */
FOLD_SHARED uint64_t exact_round(exact_total *total, exact_format format) {
    uint64_t sign = UINT64_C(1) << (format.fraction_bits + format.exponent_bits);
    uint64_t infinity = sign - (UINT64_C(1) << format.fraction_bits);
    uint32_t special =
        total->seen & (EXACT_SAW_NAN | EXACT_SAW_PLUS_INFINITY | EXACT_SAW_MINUS_INFINITY);
    if (special != 0) {
        return special == EXACT_SAW_PLUS_INFINITY    ? infinity
               : special == EXACT_SAW_MINUS_INFINITY ? infinity | sign
                                                     : infinity | infinity >> 1;
    }
    if (total->seen == EXACT_SAW_MINUS_ZERO) {
        return sign;
    }
    int count = exact_digit_count(format);
    bool negative = exact_carry(total->digits, count, 1);
    if (negative) {
        exact_carry(total->digits, count, -1);
    }
    uint64_t bits = exact_nearest(total->digits, count, format);
    return (bits < infinity ? bits : infinity) | (negative ? sign : 0);
}

#endif
