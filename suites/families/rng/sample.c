#include "suites/families/rng/sample.h"

#include "reference/rng/law.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

sample sample_part(const sample *drawn, int64_t first, int64_t count) {
    sample part = *drawn;
    part.values = (char *)drawn->values + (size_t)first * drawn->law.type->size;
    part.first += first;
    part.count = count;
    return part;
}

bool sample_fail(const sample *drawn, int64_t index, trial *run, finding found,
                 const char *message) {
    char input[SAMPLE_ORIGIN_SIZE + 32];
    char got[ELEMENT_TEXT_SIZE];
    snprintf(input, sizeof input, "%s, index %" PRId64, drawn->origin, drawn->first + index);
    found.input = input;
    found.got = element_format(drawn->law.type, sample_at(drawn, index), got);
    return verdict_fail(run->verdict, &found, "%s", message);
}

typedef struct range {
    interval ends;
    bool low_open;
    bool high_open;
    bool whole;
} range;

static range range_of(const law *of, const trial *run) {
    bool uniform = of->kind == LAW_UNIFORM;
    bool open = trial_promised(run, "range", "open");
    return (range){.ends = law_reach(of),
                   .low_open = uniform && (open || trial_promised(run, "range", "open-closed")),
                   .high_open = uniform && (open || trial_promised(run, "range", "closed-open")),
                   .whole = of->kind == LAW_POISSON};
}

static bool range_holds(const range *allowed, double value) {
    return (allowed->low_open ? value > allowed->ends.low : value >= allowed->ends.low) &&
           (allowed->high_open ? value < allowed->ends.high : value <= allowed->ends.high) &&
           (!allowed->whole || value == floor(value));
}

static bool is_in_range(const sample *drawn, trial *run) {
    range allowed = range_of(&drawn->law, run);
    int64_t strays = 0;
    int64_t first = drawn->count;
#pragma omp parallel for reduction(+ : strays) reduction(min : first) if (drawn->count > 65536)
    for (int64_t i = 0; i < drawn->count; i++) {
        if (!range_holds(&allowed, sample_real(drawn, i))) {
            strays++;
            first = i < first ? i : first;
        }
    }
    if (strays == 0) {
        return true;
    }
    char want[ELEMENT_TEXT_SIZE];
    snprintf(want, sizeof want, "%sin %c%.13g, %.13g%c", allowed.whole ? "a whole number " : "",
             allowed.low_open ? '(' : '[', allowed.ends.low, allowed.ends.high,
             allowed.high_open ? ')' : ']');
    finding found = {
        .kind = "out-of-range", .want = want, .share = (double)strays / (double)drawn->count};
    return sample_fail(drawn, first, run, found, "a value lies outside its distribution's range");
}

bool sample_read(const sample *drawn, trial *run, int output) {
    if (drawn->count == 0) {
        /* All that an empty output can show is in its guard bands, which the call has checked. */
        verdict_compared(run->verdict, 1);
        return true;
    }
    if (!run->read(run, output, drawn->first, drawn->count, drawn->values)) {
        return false;
    }
    verdict_compared(run->verdict, drawn->count);
    return drawn->law.kind == LAW_RAW || is_in_range(drawn, run);
}

/* Counts the places where the samples are equal, or else where they differ, and finds the first. */
static int64_t count_places(const sample *left, const sample *right, bool equal, int64_t *first) {
    int64_t count = 0;
    for (int64_t i = left->count - 1; i >= 0; i--) {
        if ((sample_bits(left, i) == sample_bits(right, i)) == equal) {
            count++;
            *first = i;
        }
    }
    return count;
}

bool samples_agree(const sample *got, const sample *want, int64_t allowed, trial *run,
                   const char *kind, const char *message) {
    if (memcmp(got->values, want->values, (size_t)got->count * got->law.type->size) == 0) {
        return true;
    }
    int64_t first = 0;
    int64_t different = count_places(got, want, false, &first);
    char wanted[ELEMENT_TEXT_SIZE];
    finding found = {.kind = kind,
                     .want = element_format(want->law.type, sample_at(want, first), wanted),
                     .share = (double)different / (double)got->count};
    return different <= allowed || sample_fail(got, first, run, found, message);
}

/* From a rate of 1, no Poisson value has a probability of even a half. Other values coincide less
 * than once in 2^20. */
static int64_t coincidences_allowed(const sample *drawn) {
    if (drawn->law.kind == LAW_POISSON) {
        return (int64_t)tail_count(drawn->count, (interval){0, 0.5}).high;
    }
    return drawn->count / 512 > 8 ? drawn->count / 512 : 8;
}

bool samples_differ(const sample *left, const sample *right, trial *run, const char *message) {
    int64_t first = 0;
    int64_t equal = count_places(left, right, true, &first);
    char want[SAMPLE_ORIGIN_SIZE + 32];
    snprintf(want, sizeof want, "another value than with %s", right->origin);
    finding found = {
        .kind = "same-stream", .want = want, .share = (double)equal / (double)left->count};
    return equal <= coincidences_allowed(left) || sample_fail(left, first, run, found, message);
}

void sample_digest(const sample *drawn, trial *run) {
    verdict_digest(run->verdict, drawn->values, (size_t)drawn->count * drawn->law.type->size);
}
