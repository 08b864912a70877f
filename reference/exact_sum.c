#include "reference/exact_sum.h"

#include "reference/wide_vectors.h"

#include <math.h>
#include <mpfr.h>

enum {
    FEW_TERMS = 32,
    SLICED_TERMS_MAX = 1 << 12,
    BIN_WIDTH = 32,
    /* Every bit of every bin has a place in a number this long. */
    TOTAL_PRECISION = EXACT_SUM_BINS * BIN_WIDTH + 192
};

/* Knuth's two-sum: the rounded sum, and in `lost` exactly what rounding took. */
static double add_exactly(double left, double right, double *lost) {
    double sum = left + right;
    double taken = sum - left;
    *lost = (left - (sum - taken)) + (right - taken);
    return sum;
}

void exact_sum_start(exact_sum *sum) {
    sum->high = sum->low = sum->magnitude = sum->special = 0;
    sum->binned = false;
}

/* Bin b counts units of 2^(32 b - 1075). Returns the term's size, or 0 if it is not finite. */
static inline double add_to_bank(exact_sum *sum, int bank, scalar term) {
    unsigned field = term.bits >> 52 & 0x7FF;
    if (__builtin_expect(field == 0x7FF, 0)) {
        sum->special += term.real;
        return 0;
    }
    int64_t fraction = (int64_t)(term.bits & ((UINT64_C(1) << 52) - 1));
    int64_t significand = fraction + (field == 0 ? fraction : INT64_C(1) << 52);
    int64_t sign = (int64_t)term.bits >> 63 | 1;
    int64_t scale = (int64_t)((uint64_t)sign << field % BIN_WIDTH);
    sum->bins[bank][field / BIN_WIDTH] += (wide_integer)significand * scale;
    return fabs(term.real);
}

/* Neighbours go to different banks, so that each need not wait for the other's store. */
static double add_to_bins(exact_sum *sum, const scalar *terms, int count) {
    if (!sum->binned) {
        memset(sum->bins, 0, sizeof sum->bins);
        sum->binned = true;
    }
    double even = 0;
    double odd = 0;
    for (int i = 0; i + 1 < count; i += 2) {
        even += add_to_bank(sum, 0, terms[i]);
        odd += add_to_bank(sum, 1, terms[i + 1]);
    }
    return even + odd + (count % 2 != 0 ? add_to_bank(sum, 0, terms[count - 1]) : 0);
}

/* False, with nothing added, if two doubles cannot hold the sum. */
static bool add_to_pair(exact_sum *sum, const scalar *terms, int count) {
    double high = sum->high;
    double low = sum->low;
    double magnitude = sum->magnitude;
    for (int i = 0; i < count; i++) {
        double lost = 0;
        high = add_exactly(high, terms[i].real, &lost);
        low = add_exactly(low, lost, &lost);
        magnitude += fabs(terms[i].real);
        if (lost != 0 || magnitude > 0x1p1020) {
            return false;
        }
    }
    sum->high = high;
    sum->low = low;
    sum->magnitude = magnitude;
    return true;
}

/* Cuts each term into two slices on fixed grids, so coarse that the slices of each grid add up
 * exactly in any order (Rump, Ogita and Oishi, 2008). False, with nothing added, if the terms span
 * more bits than the two hold. */
WIDE_VECTORS static bool add_in_slices(exact_sum *sum, const scalar *terms, int count) {
    double magnitude = 0;
#pragma omp simd reduction(+ : magnitude)
    for (int i = 0; i < count; i++) {
        magnitude += fabs(terms[i].real);
    }
    if (!(magnitude > 0x1p-900 && magnitude < 0x1p1000)) {
        return magnitude == 0;
    }
    double coarse = real_spacing(&dtypes[DTYPE_F64], magnitude) * 0x1.8p54;
    double fine = coarse * 0x1p-40;
    double high = 0;
    double low = 0;
    double lost = 0;
#pragma omp simd reduction(+ : high, low, lost)
    for (int i = 0; i < count; i++) {
        double upper = terms[i].real + coarse - coarse;
        double lower = terms[i].real - upper;
        high += upper;
        low += lower;
        lost += fabs(lower + fine - fine - lower);
    }
    if (lost == 0) {
        const scalar slices[] = {{.real = high}, {.real = low}};
        magnitude += sum->magnitude;
        if (!add_to_pair(sum, slices, 2)) {
            add_to_bins(sum, slices, 2);
        }
        sum->magnitude = magnitude;
    }
    return lost == 0;
}

void exact_sum_add(exact_sum *sum, const scalar *terms, int count) {
    bool added = count <= FEW_TERMS ? add_to_pair(sum, terms, count)
                                    : count <= SLICED_TERMS_MAX && add_in_slices(sum, terms, count);
    if (!added) {
        sum->magnitude += add_to_bins(sum, terms, count);
    }
}

void exact_sum_merge(exact_sum *sum, const exact_sum *other) {
    add_to_bins(sum, (scalar[]){{.real = other->high}, {.real = other->low}}, 2);
    sum->magnitude += other->magnitude;
    sum->special += other->special;
    for (int bank = 0; other->binned && bank < EXACT_SUM_BANKS; bank++) {
        for (int bin = 0; bin < EXACT_SUM_BINS; bin++) {
            sum->bins[bank][bin] += other->bins[bank][bin];
        }
    }
}

static void add_bin(mpfr_t total, wide_integer units, int bin) {
    MPFR_DECL_INIT(word, 64);
    mpfr_exp_t exponent = (mpfr_exp_t)bin * BIN_WIDTH - 1075;
    mpfr_set_si_2exp(word, (long)(units >> 64), exponent + 64, MPFR_RNDN);
    mpfr_add(total, total, word, MPFR_RNDN);
    mpfr_set_ui_2exp(word, (unsigned long)units, exponent, MPFR_RNDN);
    mpfr_add(total, total, word, MPFR_RNDN);
}

static void round_bins(const exact_sum *sum, sum_total *rounded) {
    MPFR_DECL_INIT(total, TOTAL_PRECISION);
    mpfr_set_d(total, sum->high, MPFR_RNDN);
    if (sum->low != 0) {
        mpfr_add_d(total, total, sum->low, MPFR_RNDN);
    }
    for (int bin = 0; bin < EXACT_SUM_BINS; bin++) {
        wide_integer units = sum->bins[0][bin] + sum->bins[1][bin];
        if (units != 0) {
            add_bin(total, units, bin);
        }
    }
    rounded->nearest = mpfr_get_d(total, MPFR_RNDN);
    if (isfinite(rounded->nearest)) {
        mpfr_sub_d(total, total, rounded->nearest, MPFR_RNDN);
        rounded->rest = mpfr_get_d(total, MPFR_RNDN);
    }
}

sum_total exact_sum_total(const exact_sum *sum) {
    sum_total total = {.magnitude = sum->magnitude, .special = sum->special};
    if (sum->binned) {
        round_bins(sum, &total);
    } else {
        total.nearest = add_exactly(sum->high, sum->low, &total.rest);
    }
    return total;
}

double sum_total_round(const sum_total *total, const dtype *type) {
    return total->special != 0 ? total->special : real_round(type, total->nearest, total->rest);
}
