/* Judges one index by what the target promised. */
#ifndef SUITES_FAMILIES_ARGMAX_RULES_H
#define SUITES_FAMILIES_ARGMAX_RULES_H

#include "suites/engines/fold/case.h"

typedef struct argmax_rules {
    bool first_tie;
    bool last_tie;
    bool nan_propagates;
    bool any_nan; /* which of several is left open, whatever the rule for ties */
    bool nan_ignored;
    bool flushes;
    bool has_empty_index;
    int64_t empty_index;
} argmax_rules;

argmax_rules argmax_rules_of(const trial *run);

/* Its case's `rules` are argmax_rules. */
extern const fold_judge argmax_judge;

#endif
