/* Decides whether a converted value is acceptable, and says what is wrong with those that are not.
 */
#ifndef SUITES_FAMILIES_CAST_RULES_H
#define SUITES_FAMILIES_CAST_RULES_H

#include "suites/trial.h"

#define CAST_OVERFLOW_NAMES "saturate inf nan"

/* What becomes of a value beyond the output's range. */
typedef enum overflow_way { TO_LARGEST, TO_INFINITY, TO_NAN, OVERFLOW_WAYS } overflow_way;

typedef struct cast_rules {
    const dtype *from;
    const dtype *to;
    overflow_way overflow; /* the promised way, or else IEEE 754's */
    bool overflow_is_promised;
    bool may_flush;
} cast_rules;

typedef enum cast_failure {
    CAST_MISROUNDED,
    CAST_WRONG_VALUE,
    CAST_FLUSHED,
    CAST_WRONG_OVERFLOW,
    CAST_WRONG_SPECIAL_VALUE,
    CAST_WRONG_ZERO_SIGN,
    CAST_FAILURES
} cast_failure;

/* The outputs that went wrong in one way, and the first of them. */
typedef struct cast_misses {
    int64_t count;
    int64_t position;
    double input;
    double got;
    double worst_error;    /* in ULPs */
    uint64_t varying_bits; /* those in which some position differs from the first */
} cast_misses;

/* Start from {0}. */
typedef struct cast_tally {
    cast_misses failed[CAST_FAILURES];
    /* Without a promise, an infinity may be lost only in a way that finite values overflow in. */
    cast_misses infinities[OVERFLOW_WAYS];
    int64_t overflows[OVERFLOW_WAYS];
    unsigned refuted; /* the explanations that some misrounded output does not fit */
    /* Zeros for the least subnormal: they are flushed if other outputs are, and else misrounded. */
    cast_misses zeros;
    unsigned refuted_by_zeros;
} cast_tally;

/* `run` is NULL for the rules with no promise. */
cast_rules cast_rules_of(const dtype *from, const dtype *to, const trial *run);

/* The result that the rules prefer. */
double cast_wanted(const cast_rules *rules, double input);

/* Whether a finite input rounds to beyond the output's range. */
bool cast_overflows(const cast_rules *rules, double input);

bool cast_allows(const cast_rules *rules, double input, double result);

/* Takes an output whose bits are not those of cast_wanted. */
void cast_tally_add(cast_tally *tally, const cast_rules *rules, int64_t position, double input,
                    double got);

void cast_tally_merge(cast_tally *tally, const cast_tally *other);

/* Adds the findings to the verdict, and says whether there were none. `tried_overflow` is whether
 * any of the outputs came from an input that overflows. */
bool cast_tally_report(const cast_tally *tally, const cast_rules *rules, int64_t outputs,
                       bool tried_overflow, verdict *judged);

#endif
