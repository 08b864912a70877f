#include "suites/families/cast/rules.h"

#include "reference/scalars.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { LANES_MAX = 64, LEAST_EVIDENCE = 16 };

static const char *const way_names[OVERFLOW_WAYS] = {"saturate", "inf", "nan"};

static const struct {
    const char *kind;
    const char *complaint;
} failures[CAST_FAILURES] = {
    [CAST_MISROUNDED] = {"misrounded", "are rounded the wrong way"},
    [CAST_WRONG_VALUE] = {"wrong-value", "are not next to their inputs"},
    [CAST_FLUSHED] = {"flushed-subnormal",
                      "flush a subnormal to zero, which needs the promise subnormals=flush"},
    [CAST_WRONG_OVERFLOW] = {"wrong-overflow", "are wrong for a value beyond the range"},
    [CAST_WRONG_SPECIAL_VALUE] = {"wrong-special-value", "make or lose a NaN or an infinity"},
    [CAST_WRONG_ZERO_SIGN] = {"wrong-zero-sign", "are zeros of the wrong sign"},
};

/* The usual reasons for a misrounded result. Of several that fit, the first is given. */
static const struct {
    const char *phrase;
    enum { TWICE, TOWARD_ZERO, TIES_AWAY } how;
    dtype_id through;
} explanations[] = {
    {"as if through f32", TWICE, DTYPE_F32},    {"as if through f16", TWICE, DTYPE_F16},
    {"as if through bf16", TWICE, DTYPE_BF16},  {"ties go away from zero", .how = TIES_AWAY},
    {"always toward zero", .how = TOWARD_ZERO},
};

enum { EXPLANATIONS = sizeof explanations / sizeof *explanations };

cast_rules cast_rules_of(const dtype *from, const dtype *to, const trial *run) {
    cast_rules rules = {.from = from, .to = to, .overflow = TO_INFINITY};
    /* Where nothing overflows, the promise says nothing, and an infinity must stay one. */
    rules.overflow_is_promised = !cast_overflows(&rules, float_largest(from));
    for (int way = 0; run != NULL && !rules.overflow_is_promised && way < OVERFLOW_WAYS; way++) {
        if (trial_promised(run, "overflow", way_names[way])) {
            rules.overflow = (overflow_way)way;
            rules.overflow_is_promised = true;
        }
    }
    if (rules.overflow == TO_INFINITY && !to->has_infinity) {
        rules.overflow = TO_NAN;
    }
    rules.may_flush = run != NULL && trial_promised(run, "subnormals", "flush");
    return rules;
}

bool cast_overflows(const cast_rules *rules, double input) {
    return isfinite(input) && isinf(real_round(rules->to, input, 0));
}

static double overflowed(const dtype *to, overflow_way way, double input) {
    return copysign(way == TO_LARGEST ? float_largest(to) : way == TO_NAN ? NAN : INFINITY, input);
}

double cast_wanted(const cast_rules *rules, double input) {
    double rounded = real_round(rules->to, input, 0);
    return isinf(rounded) ? overflowed(rules->to, rules->overflow, input) : rounded;
}

static void merge_misses(cast_misses *misses, const cast_misses *other) {
    if (other->count == 0) {
        return;
    }
    cast_misses sum = misses->count == 0 || other->position < misses->position ? *other : *misses;
    if (misses->count > 0) {
        sum.count = misses->count + other->count;
        sum.worst_error = fmax(misses->worst_error, other->worst_error);
        sum.varying_bits = misses->varying_bits | other->varying_bits |
                           (uint64_t)(misses->position ^ other->position);
    }
    *misses = sum;
}

static cast_misses *beyond_range(cast_tally *tally, const cast_rules *rules, double input,
                                 double got) {
    overflow_way way = isnan(got) ? TO_NAN : isinf(got) ? TO_INFINITY : TO_LARGEST;
    bool is_a_way = isnan(got) || got == overflowed(rules->to, way, input);
    bool stays = isinf(input) && way == (rules->to->has_infinity ? TO_INFINITY : TO_NAN);
    if (is_a_way && (way == rules->overflow || stays)) {
        return NULL;
    }
    if (!is_a_way || rules->overflow_is_promised) {
        return &tally->failed[isinf(input) ? CAST_WRONG_SPECIAL_VALUE : CAST_WRONG_OVERFLOW];
    }
    tally->overflows[way] += isfinite(input);
    return isinf(input) && rules->to->has_infinity ? &tally->infinities[way] : NULL;
}

static unsigned refuted_by(const dtype *to, double input, double got) {
    unsigned refuted = 0;
    for (int i = 0; i < EXPLANATIONS; i++) {
        const dtype *through = &dtypes[explanations[i].through];
        bool fits = fabs(got) < fabs(input);
        if (explanations[i].how == TWICE) {
            fits = through->precision > to->precision &&
                   got == real_round(to, real_round(through, input, 0), 0);
        } else if (explanations[i].how == TIES_AWAY) {
            fits = fabs(got) - fabs(input) == real_spacing(to, input) / 2;
        }
        refuted |= (unsigned)!fits << i;
    }
    return refuted;
}

/* Where an output is to be counted; NULL if it is acceptable. */
static cast_misses *classify(cast_tally *tally, const cast_rules *rules, double input, double got) {
    const dtype *to = rules->to;
    double want = real_round(to, input, 0);
    if (isnan(input)) {
        return isnan(got) ? NULL : &tally->failed[CAST_WRONG_SPECIAL_VALUE];
    }
    if (isinf(want)) {
        return beyond_range(tally, rules, input, got);
    }
    if (!isfinite(got)) {
        /* Rounding the wrong way in the last step leaves the range. */
        bool just_past = fabs(input) > float_largest(to) && (isnan(got) || got * input > 0);
        got = just_past ? copysign(INFINITY, input) : got;
        tally->refuted |= just_past ? refuted_by(to, input, got) : 0;
        return &tally->failed[just_past ? CAST_MISROUNDED : CAST_WRONG_SPECIAL_VALUE];
    }
    bool tiny = fabs(input) < fmax(float_smallest_normal(rules->from), float_smallest_normal(to));
    if (got == 0 && tiny && input != 0 && rules->may_flush) {
        return NULL;
    }
    if (got == want) {
        return signbit(got) == signbit(want) ? NULL : &tally->failed[CAST_WRONG_ZERO_SIGN];
    }
    if (fabs(got - input) < real_spacing(to, input) && signbit(got) == signbit(want)) {
        *(got == 0 ? &tally->refuted_by_zeros : &tally->refuted) |= refuted_by(to, input, got);
        return got == 0 ? &tally->zeros : &tally->failed[CAST_MISROUNDED];
    }
    return &tally->failed[got == 0 && tiny ? CAST_FLUSHED : CAST_WRONG_VALUE];
}

bool cast_allows(const cast_rules *rules, double input, double result) {
    cast_tally tally = {0};
    const cast_misses *misses = classify(&tally, rules, input, result);
    return misses == NULL || misses == &tally.infinities[TO_LARGEST] ||
           misses == &tally.infinities[TO_NAN];
}

void cast_tally_add(cast_tally *tally, const cast_rules *rules, int64_t position, double input,
                    double got) {
    cast_misses *misses = classify(tally, rules, input, got);
    if (misses != NULL) {
        double error = fabs(got - input) / real_spacing(rules->to, input);
        merge_misses(misses,
                     &(cast_misses){1, position, input, got, isfinite(error) ? error : 0, 0});
    }
}

void cast_tally_merge(cast_tally *tally, const cast_tally *other) {
    for (int i = 0; i < CAST_FAILURES; i++) {
        merge_misses(&tally->failed[i], &other->failed[i]);
    }
    for (int way = 0; way < OVERFLOW_WAYS; way++) {
        merge_misses(&tally->infinities[way], &other->infinities[way]);
        tally->overflows[way] += other->overflows[way];
    }
    merge_misses(&tally->zeros, &other->zeros);
    tally->refuted_by_zeros |= other->refuted_by_zeros;
    tally->refuted |= other->refuted;
}

static const char *spell(const dtype *type, double value, char buffer[ELEMENT_TEXT_SIZE]) {
    element stored;
    element_store_real(type, &stored, 0, value);
    return element_format_input(type, &stored, buffer);
}

static void report_misses(const cast_misses *misses, cast_failure failure, unsigned refuted,
                          const cast_rules *rules, int64_t outputs, verdict *judged) {
    char input[ELEMENT_TEXT_SIZE];
    char got[ELEMENT_TEXT_SIZE];
    char want[ELEMENT_TEXT_SIZE];
    finding found = {
        .kind = failures[failure].kind,
        .input = spell(rules->from, misses->input, input),
        .got = spell(rules->to, misses->got, got),
        .want = spell(rules->to, cast_wanted(rules, misses->input), want),
        .unit = failure <= CAST_FLUSHED ? "ulp" : NULL,
        .error = misses->worst_error,
        .share = (double)misses->count / (double)outputs,
    };
    char reason[64] = "";
    int fitting = __builtin_ctz(~refuted);
    if (failure == CAST_MISROUNDED && fitting < EXPLANATIONS) {
        snprintf(reason, sizeof reason, ", %s", explanations[fitting].phrase);
        found.kind = explanations[fitting].how == TWICE ? "double-rounding" : found.kind;
    } else if (failure == CAST_WRONG_OVERFLOW && rules->overflow_is_promised) {
        snprintf(reason, sizeof reason, ", under overflow=%s", way_names[rules->overflow]);
    }
    char lane[64] = "";
    int lanes = 1 << __builtin_ctzll(misses->varying_bits | LANES_MAX);
    if (lanes > 1 && misses->count >= LEAST_EVIDENCE) {
        snprintf(lane, sizeof lane, ", and all are in lane %" PRId64 " of %d",
                 misses->position % lanes, lanes);
    }
    verdict_fail(judged, &found,
                 "%" PRId64 " of %" PRId64 " outputs %s%s; the first is element %" PRId64 "%s",
                 misses->count, outputs, failures[failure].complaint, reason, misses->position,
                 lane);
}

bool cast_tally_report(const cast_tally *tally, const cast_rules *rules, int64_t outputs,
                       bool tried_overflow, verdict *judged) {
    bool held = true;
    cast_tally all = *tally;
    for (int way = 0; way < OVERFLOW_WAYS && tried_overflow; way++) {
        if (all.overflows[way] == 0) {
            merge_misses(&all.failed[CAST_WRONG_SPECIAL_VALUE], &all.infinities[way]);
        }
    }
    /* A zero for the least subnormal is either fault. Other outputs decide which, if any can. */
    int fitting = __builtin_ctz(~all.refuted_by_zeros);
    bool rounds_twice = fitting < EXPLANATIONS && explanations[fitting].how == TWICE;
    bool flushes = all.failed[CAST_FLUSHED].count > 0 ||
                   (all.failed[CAST_MISROUNDED].count == 0 && !rounds_twice);
    merge_misses(&all.failed[flushes ? CAST_FLUSHED : CAST_MISROUNDED], &all.zeros);
    all.refuted |= flushes ? 0 : all.refuted_by_zeros;
    for (int i = 0; i < CAST_FAILURES; i++) {
        if (all.failed[i].count > 0) {
            report_misses(&all.failed[i], (cast_failure)i, all.refuted, rules, outputs, judged);
            held = false;
        }
    }
    return held;
}
