#include "kernels/reference/cpu/reduce/sum_exact.h"

#include <math.h>

/* Digits of 32 bits from 2^-1074, with room above the largest double for 2^64 terms. */
enum { DIGIT_BITS = 32, DIGITS = 70, LOWEST_EXPONENT = -1074 };

typedef struct fixed {
    int64_t digits[DIGITS]; /* the spare bits of each hold carries */
    double special;         /* the sum of infinities and NaNs */
} fixed;

static void add_term(fixed *total, lane term) {
    int field = (int)(term.bits >> 52 & 0x7FF);
    if (field == 0x7FF) {
        total->special += term.real;
        return;
    }
    uint64_t significand = (term.bits << 12 >> 12) | (uint64_t)(field != 0) << 52;
    int place = field - (field != 0);
    int shift = place % DIGIT_BITS;
    uint64_t above = significand >> (DIGIT_BITS - shift);
    int64_t sign = 1 - 2 * (int64_t)(term.bits >> 63);
    int64_t *digit = &total->digits[place / DIGIT_BITS];
    digit[0] += sign * (uint32_t)(significand << shift);
    digit[1] += sign * (uint32_t)above;
    digit[2] += sign * (int64_t)(above >> DIGIT_BITS);
}

/* Leaves each digit in [0, 2^32), but for the last, which has the sign. */
static void carry(fixed *total) {
    for (int i = 0; i + 1 < DIGITS; i++) {
        total->digits[i + 1] += total->digits[i] >> DIGIT_BITS;
        total->digits[i] &= UINT32_MAX;
    }
}

static void add_range(const rows *all, const void *start, int64_t first, int64_t count,
                      fixed *total) {
    if (count <= ROWS_TASK) {
        lane terms[ROWS_BATCH];
        for (int64_t done = 0; done < count; done += ROWS_BATCH) {
            int taken = count - done < ROWS_BATCH ? (int)(count - done) : ROWS_BATCH;
            rows_load(all, start, first + done, taken, 0, terms);
            for (int i = 0; i < taken; i++) {
                add_term(total, terms[i]);
            }
        }
    } else {
        fixed left = {0};
#pragma omp task shared(left)
        add_range(all, start, first, count / 2, &left);
        add_range(all, start, first + count / 2, count - count / 2, total);
#pragma omp taskwait
        total->special += left.special;
        for (int i = 0; i < DIGITS; i++) {
            total->digits[i] += left.digits[i];
        }
    }
    carry(total);
}

static bool bit_at(const fixed *total, int place) {
    return total->digits[place / DIGIT_BITS] >> place % DIGIT_BITS & 1;
}

/* Of a number that is not negative. A sum of f32 values has no bits below f32's least. */
static double round_to(const fixed *total, int precision) {
    int top = DIGITS - 1;
    while (top > 0 && total->digits[top] == 0) {
        top--;
    }
    int length = top * DIGIT_BITS + 64 - __builtin_clzll((uint64_t)total->digits[top] | 1);
    int lowest = length > precision ? length - precision : 0;
    int64_t kept = 0;
    for (int place = length - 1; place >= lowest; place--) {
        kept = 2 * kept + bit_at(total, place);
    }
    if (lowest > 0 && bit_at(total, lowest - 1)) {
        bool rounds_up = kept % 2 != 0;
        for (int place = lowest - 2; !rounds_up && place >= 0; place--) {
            rounds_up = bit_at(total, place);
        }
        kept += rounds_up;
    }
    return ldexp((double)kept, lowest + LOWEST_EXPONENT);
}

double sum_exact(const rows *all, const void *start, double extra) {
    fixed total = {0};
    add_term(&total, (lane){.real = extra});
    add_range(all, start, 0, all->length, &total);
    if (total.special != 0) {
        return total.special;
    }
    int sign = total.digits[DIGITS - 1] < 0 ? -1 : 1;
    for (int i = 0; i < DIGITS; i++) {
        total.digits[i] *= sign;
    }
    carry(&total);
    return sign * round_to(&total, all->input->dtype.bits == 32 ? 24 : 53);
}
