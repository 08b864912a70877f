/* A screen estimates the errors of many points quickly, in the next wider type, so that MPFR need
 * only see the worst. This is the part that the CPU's and the GPU's screens share; it is C and
 * CUDA.
 *
 * A round is a list of boxes, each of `box_points` consecutive elements of the call. */
#ifndef SUITES_HUNT_SCREEN_H
#define SUITES_HUNT_SCREEN_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define SCREEN_FUNCTION __host__ __device__ inline
#define SCREEN_ROUND rint
typedef double screen_real;
#else
#define SCREEN_FUNCTION static inline
#define SCREEN_ROUND rintl
typedef long double screen_real;
#endif

/* The error of a point about which the screen says nothing. */
#define SCREEN_LEFT_OUT (-1.0)

/* A value's place counts the dtype's bit patterns in the order of their values. A box holds the
 * points whose every part is less than `width` places from `least`. */
typedef struct screen_box {
    uint64_t least[4];
    uint64_t width[4];
    uint64_t cleared[4]; /* bits of each part that are then set to zero, which makes it round */
} screen_box;

typedef struct screen_report {
    double worst; /* infinite for any failure but a plain inaccuracy */
    double probe; /* the error at screen_probe_index */
    uint32_t worst_index;
    uint32_t beyond; /* how many points fail */
    /* The worst of those. A vendor's bound is in another measure, so it need not be `worst`. */
    double suspect;
    uint32_t suspect_index;
} screen_report;

/* Which points a function is not held to; see reference/complex/freedoms.c. */
typedef enum screen_domain {
    DOMAIN_ALL,
    DOMAIN_PRODUCT,
    DOMAIN_QUOTIENT,
    DOMAIN_POWER,
    DOMAIN_LOG_BASE
} screen_domain;

typedef struct screen_job {
    char function[16];
    bool is_complex;
    bool in_order; /* a box's points are its places one by one, not drawn from it */
    bool normwise, may_flush, full_range, ignores_zero_signs;
    screen_domain domain;
    int bits; /* of one part */
    int input_parts, result_parts;
    int boxes, box_points;
    uint64_t seed;
    double limit, limit_from_rounded;
    double at_zero[2]; /* of a real function of one input, at +0 and -0 */
    double largest, smallest_normal, smallest, epsilon; /* of the dtype */
    double wide_noise; /* relative, of the wider type's functions */
} screen_job;

typedef struct screen_value {
    screen_real part[2];
    double condition;
} screen_value;

/* SplitMix64's finaliser. */
SCREEN_FUNCTION uint64_t screen_hash(uint64_t seed, uint64_t index) {
    uint64_t word = seed + (index + 1) * UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

SCREEN_FUNCTION uint32_t screen_probe_index(const screen_job *job, int box) {
    return (uint32_t)(screen_hash(~job->seed, (uint64_t)box) >> 32) % (uint32_t)job->box_points;
}

/* The bit pattern of one part of the point at `index` of box number `number`. Widths are powers of
 * two. */
SCREEN_FUNCTION uint64_t screen_input_bits(const screen_job *job, const screen_box *box, int number,
                                           uint32_t index, int part) {
    uint64_t position = (uint64_t)number * (uint64_t)job->box_points + index;
    uint64_t step = job->in_order ? index : screen_hash(job->seed, 4 * position + (uint64_t)part);
    uint64_t place = box->least[part] + (step & (box->width[part] - 1));
    uint64_t sign = UINT64_C(1) << (job->bits - 1);
    return ((place & sign) != 0 ? place ^ sign : place ^ (2 * sign - 1)) & ~box->cleared[part];
}

SCREEN_FUNCTION screen_real screen_size(screen_real value) {
    return value < 0 ? -value : value;
}

/* Within the noise of a power of two it is the larger ULP, so that the screen never inflates. */
SCREEN_FUNCTION double screen_ulp(const screen_job *job, screen_real size) {
    size += size * job->wide_noise;
    double binade = size < job->largest ? (double)size : job->largest;
    uint64_t bits = 0;
    memcpy(&bits, &binade, sizeof bits);
    bits &= UINT64_C(0x7FF) << 52;
    memcpy(&binade, &bits, sizeof bits);
    double ulp = (size < binade ? binade / 2 : binade) * job->epsilon;
    return ulp > job->smallest ? ulp : job->smallest;
}

SCREEN_FUNCTION double screen_overflow_error(const screen_job *job, double got, screen_real want,
                                             double ulp) {
    screen_real edge = (screen_real)job->largest / ulp + 1;
    screen_real units = (got < 0 ? -want : want) / ulp;
    if (isinf(got) && units >= edge - 0.5) {
        return 0;
    }
    double error = (double)screen_size((isinf(got) ? edge : fabs(got) / ulp) - units);
    bool needless = isinf(got) && fabs(error - rint(error)) < 0x1p-20;
    return error <= job->limit && !needless ? error : INFINITY;
}

/* Follows judge_point. `scale` is the size whose ULP is the unit. */
SCREEN_FUNCTION double screen_part_error(const screen_job *job, double got, screen_real want,
                                         screen_real scale) {
    if (isnan(got) || isnan(want)) {
        return isnan(got) && isnan(want) ? 0 : INFINITY;
    }
    double ulp = screen_ulp(job, scale);
    if (isinf(got) || screen_size(want) > job->largest) {
        return screen_overflow_error(job, got, want, ulp);
    }
    if (got == 0 && !job->ignores_zero_signs && !signbit(got) != !signbit(want) &&
        2 * screen_size(want) <= job->smallest) {
        return INFINITY;
    }
    return (double)(screen_size(got - want) / ulp);
}

/* With more margin than the reference leaves, so that the screen covers no point that it does not.
 */
SCREEN_FUNCTION bool screen_products_fit(const screen_job *job, const double *z, const double *w) {
    bool fit = true;
    for (int i = 0; i < 4; i++) {
        double size = fabs(z[i / 2] * w[i % 2]);
        fit = fit && (z[i / 2] == 0 || w[i % 2] == 0 ||
                      (size > 2 * job->smallest_normal && size < job->largest / 4));
    }
    return fit || job->full_range;
}

SCREEN_FUNCTION bool screen_has_logarithm(const screen_job *job, const double *z) {
    return (z[0] != 0 || z[1] != 0) && (z[0] != 1 || z[1] * z[1] > 2 * job->smallest_normal);
}

SCREEN_FUNCTION bool screen_in_domain(const screen_job *job, const double at[4], double condition) {
    const double *w = at + 2;
    switch (job->domain) {
    case DOMAIN_PRODUCT:
        return screen_products_fit(job, at, w);
    case DOMAIN_QUOTIENT:
        return screen_products_fit(job, at, w) && screen_products_fit(job, w, w);
    case DOMAIN_POWER:
        return condition * job->epsilon < 0x1p-10;
    case DOMAIN_LOG_BASE:
        return screen_has_logarithm(job, at) && screen_has_logarithm(job, w);
    default:
        return true;
    }
}

SCREEN_FUNCTION bool screen_is_subnormal(const screen_job *job, double value) {
    return value != 0 && fabs(value) < job->smallest_normal;
}

/* Whether a target that flushes could meet a subnormal at this point. */
SCREEN_FUNCTION bool screen_meets_subnormal(const screen_job *job, const double at[4],
                                            const screen_value *want) {
    bool met = false;
    for (int part = 0; part < 4; part++) {
        met = met || screen_is_subnormal(job, at[part]);
    }
    double edge = job->smallest_normal + job->limit * job->smallest;
    for (int part = 0; part < 2; part++) {
        screen_real size = screen_size(want->part[part]);
        met = met || (2 * size >= job->smallest && size < edge);
    }
    return met;
}

/* With several parts, flushing allows too many answers to screen. */
SCREEN_FUNCTION bool screen_skips_subnormals(const screen_job *job) {
    return job->may_flush && job->input_parts > 1;
}

/* Of a real function of one input, for a target that may flush its result or its input. */
SCREEN_FUNCTION double screen_flushing_error(const screen_job *job, double at, double got,
                                             screen_real want) {
    screen_real size = screen_size(want);
    screen_real excess = size - (job->smallest_normal - job->smallest);
    if (got == 0 && 2 * size > job->smallest && excess <= job->limit * screen_ulp(job, size)) {
        return 0;
    }
    double error = screen_part_error(job, got, want, size);
    double bound = fmin(job->limit, job->limit_from_rounded + 0.5);
    if (error <= bound || !screen_is_subnormal(job, at)) {
        return error;
    }
    double flushed = at < 0 ? job->at_zero[1] : job->at_zero[0];
    bool passed_through = flushed == 0 && screen_is_subnormal(job, got);
    return passed_through || screen_part_error(job, got, flushed, fabs(flushed)) <= bound ? 0
                                                                                          : error;
}

/* The worst error of any part, or SCREEN_LEFT_OUT. Unused parts are zero. */
SCREEN_FUNCTION double screen_error(const screen_job *job, const double at[4], const double got[2],
                                    const screen_value *want) {
    screen_real first = screen_size(want->part[0]);
    screen_real second = screen_size(want->part[1]);
    if (screen_skips_subnormals(job)) {
        if (screen_meets_subnormal(job, at, want)) {
            return SCREEN_LEFT_OUT;
        }
    } else if (job->may_flush) {
        return screen_flushing_error(job, at[0], got[0], want->part[0]);
    }
    if (job->normwise) {
        if (!(first < job->largest / 4 && second < job->largest / 4) ||
            !screen_in_domain(job, at, want->condition)) {
            return SCREEN_LEFT_OUT;
        }
        first = second = first > second ? first : second;
    }
    double error = screen_part_error(job, got[0], want->part[0], first);
    double other =
        job->result_parts > 1 ? screen_part_error(job, got[1], want->part[1], second) : 0;
    error = error > other ? error : other;
    return job->normwise ? error / want->condition : error;
}

/* Follows within_vendor_bound. */
SCREEN_FUNCTION bool screen_breaks_vendor_bound(const screen_job *job, double got,
                                                screen_real want) {
    double ulp = screen_ulp(job, screen_size(want));
    double rounded = (double)(SCREEN_ROUND(want / ulp) * ulp);
    return isfinite(got) && fabs(rounded) <= job->largest &&
           fabs(got - rounded) / screen_ulp(job, fmax(fabs(got), fabs(rounded))) >
               job->limit_from_rounded;
}

SCREEN_FUNCTION screen_report screen_report_empty(void) {
    screen_report report = {SCREEN_LEFT_OUT, SCREEN_LEFT_OUT, 0, 0, SCREEN_LEFT_OUT, 0};
    return report;
}

SCREEN_FUNCTION void screen_report_merge(screen_report *report, const screen_report *other) {
    report->beyond += other->beyond;
    report->probe = other->probe > report->probe ? other->probe : report->probe;
    if (other->worst > report->worst) {
        report->worst = other->worst;
        report->worst_index = other->worst_index;
    }
    if (other->suspect > report->suspect) {
        report->suspect = other->suspect;
        report->suspect_index = other->suspect_index;
    }
}

/* The report on the one point at `index` of its box. */
SCREEN_FUNCTION screen_report screen_judge(const screen_job *job, uint32_t index, bool is_probe,
                                           const double at[4], const double got[2],
                                           const screen_value *want) {
    double error = screen_error(job, at, got, want);
    bool fails = error > job->limit;
    if (error > job->limit_from_rounded) {
        fails = fails || screen_breaks_vendor_bound(job, got[0], want->part[0]) ||
                screen_breaks_vendor_bound(job, got[1], want->part[1]);
    }
    screen_report report = {error, is_probe ? error : SCREEN_LEFT_OUT, index,
                            fails, fails ? error : SCREEN_LEFT_OUT,    index};
    return report;
}

#endif
