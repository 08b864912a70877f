/* From the bounds on an output to what its dtype may hold. */
#include "core/memory.h"
#include "reference/formula/evaluation.h"
#include "reference/wide_vectors.h"

#include <float.h>
#include <stdlib.h>

typedef struct output_format {
    const dtype *type;
    bool wraps;
    double lowest, largest;
    /* Of a float. */
    double normal, roundoff;
    double rounder; /* times a number's power of two, it pushes the bits to lose out of a double */
} output_format;

static output_format format_of(const formula_plan *plan, int output) {
    const dtype *type = plan->output_types[output];
    if (dtype_is_integer(type)) {
        bool is_signed = type->kind == KIND_SIGNED;
        double range = ldexp(1, 8 * (int)type->size - is_signed);
        return (output_format){type, plan->outputs[output]->in_integers, is_signed ? -range : 0,
                               .largest = range - 1};
    }
    return (output_format){
        .type = type,
        .lowest = -float_largest(type),
        .largest = float_largest(type),
        .normal = float_smallest_normal(type),
        .roundoff = ldexp(1, -type->precision),
        .rounder = type->id == DTYPE_F64 ? 0 : ldexp(1.5, DBL_MANT_DIG - type->precision),
    };
}

static inline double power_of_two_in(double magnitude, double normal) {
    return double_of_bits(bits_of_double(greater_of(magnitude, normal)) & UINT64_C(0x7ff) << 52);
}

/* To nearest even, of a number that is within the format's range or near it. */
static inline double rounded_in_range(double number, double normal, double rounder) {
    double shifter = power_of_two_in(fabs(number), normal) * rounder;
    return (number + shifter) - shifter;
}

/* The error that remains once the rounding to `got` is taken off. */
static inline double error_before_rounding(double got, double value, double normal,
                                           double roundoff) {
    double inward = fabs(value) < fabs(got) ? 1 - DBL_EPSILON : 1;
    return greater_of(fabs(got - value) - power_of_two_in(fabs(got) * inward, normal) * roundoff,
                      0);
}

static inline double share_of(double error, double bound, bool is_allowed) {
    double share = error > 0 ? error / bound : 0;
    return is_allowed ? lesser_of(share, 1) : greater_of(share, 1 + DBL_EPSILON);
}

static double rounded_float(double number, const output_format *format) {
    double rounded = fabs(number) < 2 * format->largest
                         ? rounded_in_range(number, format->normal, format->rounder)
                         : number;
    return fabs(rounded) > format->largest ? copysign(INFINITY, number) : rounded;
}

/* Integers wrap. What a float becomes in an integer that cannot hold it is not defined. */
static void allow_integers(formula_element *known, const output_format *format) {
    known->least = known->bound > 0 ? ceil(known->least - 0.5) : rint(known->least);
    known->greatest = known->bound > 0 ? floor(known->greatest + 0.5) : rint(known->greatest);
    if (format->wraps && known->least == known->greatest && fabs(known->least) < 0x1p53) {
        double range = format->largest - format->lowest + 1;
        if (known->least < format->lowest || known->least > format->largest) {
            known->least -= range * floor((known->least - format->lowest) / range);
        }
        known->value = known->greatest = known->least;
    } else if (known->may_be_nan || known->least < format->lowest - known->bound ||
               known->greatest > format->largest + known->bound) {
        known->least = -INFINITY;
        known->greatest = INFINITY;
    }
}

static formula_element element_of(const tile *results, int64_t i, const output_format *format) {
    double value = results->value[i];
    uint8_t doubts = tile_doubts(results, i);
    /* In f64 the ends must be rounded from MPFR's value, not from its double. */
    double rest = 0;
    if (results->precise != NULL && isfinite(value) && doubts == 0) {
        MPFR_DECL_INIT(difference, PRECISE_BITS);
        mpfr_t view;
        mpfr_sub_d(difference, precise_view(&results->precise[i], view), value, MPFR_RNDN);
        rest = mpfr_get_d(difference, MPFR_RNDN);
    }
    formula_element known = {
        .value = value,
        .bound = (doubts & DOUBT_ABOVE) && (doubts & DOUBT_BELOW) ? INFINITY : results->bound[i],
        .least = doubts & DOUBT_BELOW ? -INFINITY : value + (rest - results->bound[i]),
        .greatest = doubts & DOUBT_ABOVE ? INFINITY : value + (rest + results->bound[i]),
        .may_be_nan = isnan(value) || (doubts & DOUBT_NAN),
    };
    if (dtype_is_integer(format->type)) {
        allow_integers(&known, format);
        return known;
    }
    known.least = rounded_float(known.least, format);
    known.greatest = rounded_float(known.greatest, format);
    /* A conversion to FP8 that overflows may saturate, or give NaN. */
    if (dtype_is_fp8(format->type) && (isinf(known.least) || isinf(known.greatest))) {
        known.least = fmin(known.least, format->largest);
        known.greatest = fmax(known.greatest, format->lowest);
        known.may_be_nan = true;
    }
    return known;
}

bool formula_allows(const formula_element *known, double got) {
    return isnan(got) ? known->may_be_nan : known->least <= got && got <= known->greatest;
}

static double judge_one(const formula_element *known, double got, const output_format *format,
                        formula_tally *tally) {
    bool is_allowed = formula_allows(known, got);
    tally->outside += !is_allowed;
    tally->reject_zero += !formula_allows(known, 0);
    tally->unbounded += known->least <= format->lowest && known->greatest >= format->largest;
    if (!isfinite(got) || !isfinite(known->value)) {
        return is_allowed ? 0 : INFINITY;
    }
    double error = dtype_is_integer(format->type)
                       ? greater_of(fabs(got - known->value) - 0.5, 0)
                       : error_before_rounding(got, known->value, format->normal, format->roundoff);
    /* What passes only because a step may overflow says nothing of accuracy. */
    return is_allowed && error > known->bound ? 0 : share_of(error, known->bound, is_allowed);
}

/* Judges the elements that are finite and within the format's range, and gives the others a share
 * of -1. Returns how many those are. */
WIDE_VECTORS static int64_t judge_ordinary(const tile *results, const double *got,
                                           output_format format, double *shares,
                                           formula_tally *tally) {
    const double *value = results->value;
    const double *bound = results->bound;
    int64_t outside = 0;
    int64_t reject_zero = 0;
    int64_t others = 0;
#pragma omp simd reduction(+ : outside, reject_zero, others)
    for (int64_t i = 0; i < results->count; i++) {
        bool is_ordinary =
            (fabs(value[i]) + bound[i] < format.largest / 2) & (fabs(got[i]) <= format.largest);
        double least = rounded_in_range(value[i] - bound[i], format.normal, format.rounder);
        double greatest = rounded_in_range(value[i] + bound[i], format.normal, format.rounder);
        bool is_allowed = (least <= got[i]) & (got[i] <= greatest);
        double error = error_before_rounding(got[i], value[i], format.normal, format.roundoff);
        double share = share_of(error, bound[i], is_allowed);
        shares[i] = is_ordinary ? share : -1;
        outside += is_ordinary & !is_allowed;
        reject_zero += is_ordinary & ((least > 0) | (greatest < 0));
        others += !is_ordinary;
    }
    tally->outside += outside;
    tally->reject_zero += reject_zero;
    return others;
}

WIDE_VECTORS static double greatest_of(const double *shares, int64_t count) {
    double greatest = 0;
#pragma omp simd reduction(max : greatest)
    for (int64_t i = 0; i < count; i++) {
        greatest = greater_of(shares[i], greatest);
    }
    return greatest;
}

void formula_tally_merge(formula_tally *total, const formula_tally *part) {
    if (part->judged > 0 && (total->judged == 0 || part->share > total->share ||
                             (part->share == total->share && part->worst < total->worst))) {
        total->share = part->share;
        total->worst = part->worst;
    }
    total->judged += part->judged;
    total->outside += part->outside;
    total->reject_zero += part->reject_zero;
    total->unbounded += part->unbounded;
}

/* A tile that starts at an output's element `first`, and holds `count` of them at most. */
static tile *results_from(formula_evaluator *evaluator, int output, int64_t first, int64_t count) {
    const graph_step *at = evaluator->plan->outputs[output];
    box whole = box_of_step(at);
    box piece = box_piece(&whole, first, count, TILE_SIZE);
    return evaluate(evaluator, at, &piece);
}

void formula_judge(formula_evaluator *evaluator, int output, int64_t first, int64_t count,
                   const double *got, formula_tally *tally) {
    output_format format = format_of(evaluator->plan, output);
    double shares[TILE_SIZE] = {0};
    for (int64_t done = 0; done < count;) {
        tile *results = results_from(evaluator, output, first + done, count - done);
        formula_tally part = {.judged = results->count, .worst = first + done};
        bool one_by_one =
            results->has_doubts || results->precise != NULL || dtype_is_integer(format.type);
        if (one_by_one || judge_ordinary(results, got + done, format, shares, &part) > 0) {
            for (int64_t i = 0; i < results->count; i++) {
                if (one_by_one || shares[i] < 0) {
                    formula_element known = element_of(results, i, &format);
                    shares[i] = judge_one(&known, got[done + i], &format, &part);
                }
            }
        }
        part.share = greatest_of(shares, results->count);
        for (int64_t i = 0; part.share >= tally->share && shares[i] < part.share; i++) {
            part.worst++;
        }
        formula_tally_merge(tally, &part);
        done += results->count;
        tile_release(results);
    }
}

void formula_values(formula_evaluator *evaluator, int output, int64_t first, int64_t count,
                    double *values) {
    for (int64_t done = 0; done < count;) {
        tile *results = results_from(evaluator, output, first + done, count - done);
        memcpy(values + done, results->value, (size_t)results->count * sizeof *values);
        done += results->count;
        tile_release(results);
    }
}

formula_element formula_element_at(formula_evaluator *evaluator, int output, int64_t index) {
    output_format format = format_of(evaluator->plan, output);
    tile *results = results_from(evaluator, output, index, 1);
    formula_element known = element_of(results, 0, &format);
    tile_release(results);
    return known;
}

static double bound_without(const formula_plan *plan, const formula_settings *settings,
                            excerpt muted, int output, int64_t index) {
    formula_settings in_doubles = *settings;
    in_doubles.with_mpfr = false;
    formula_evaluator *evaluator = formula_evaluator_new(plan, &in_doubles);
    evaluator->muted = muted;
    tile *results = results_from(evaluator, output, index, 1);
    double bound = results->bound[0];
    tile_release(results);
    formula_evaluator_free(evaluator);
    return bound;
}

static bool may_round(const graph_step *at) {
    return at->users > 0 && at->source.end > at->source.start &&
           ((at->kind >= STEP_SUM && at->kind <= STEP_MATMUL && at->kind != STEP_MAX) ||
            (at->kind >= STEP_ADD && at->kind <= STEP_DIVIDE) || at->kind >= STEP_ROUND ||
            (at->kind == STEP_CONSTANT && !at->is_integer));
}

formula_step_share formula_largest_step(const formula_plan *plan, const formula_settings *settings,
                                        int output, int64_t index) {
    double whole = bound_without(plan, settings, (excerpt){-1, -1}, output, index);
    formula_step_share largest = {.source = plan->source};
    excerpt tried = {0};
    for (int i = 0; whole > 0 && i <= plan->outputs[output]->index; i++) {
        const graph_step *at = plan->graph.steps[i];
        if (!may_round(at) || (at->source.start == tried.start && at->source.end == tried.end)) {
            continue;
        }
        tried = at->source;
        double share = 1 - bound_without(plan, settings, tried, output, index) / whole;
        if (share > largest.share) {
            largest = (formula_step_share){plan->source + tried.start, tried.end - tried.start,
                                           formula_place_of(plan->source, tried.start), share};
        }
    }
    return largest;
}
