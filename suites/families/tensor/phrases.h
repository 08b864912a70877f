/* The phrases in which a definition limits an input's values, such as `index below n`, and an
 * extent, such as `multiple of 8`. */
#ifndef SUITES_FAMILIES_TENSOR_PHRASES_H
#define SUITES_FAMILIES_TENSOR_PHRASES_H

#include "suites/case.h"

/* A number, or the value of an extent or attribute. */
typedef struct phrase_number {
    const char *key; /* NULL for `value` */
    double value;
} phrase_number;

static inline double phrase_value(phrase_number number, const test_case *subject) {
    return number.key != NULL ? case_real(subject, number.key) : number.value;
}

typedef enum domain_kind {
    DOMAIN_ANY,
    DOMAIN_FINITE,
    DOMAIN_POSITIVE,
    DOMAIN_BETWEEN, /* `least` and `most`, both included */
    DOMAIN_INDEX,   /* from 0, and below `most` */
    DOMAIN_MASK
} domain_kind;

typedef struct input_domain {
    domain_kind kind;
    phrase_number least, most;
    bool has_ignored; /* an index may also be `ignored`, which lies anywhere */
    phrase_number ignored;
} input_domain;

enum { RULE_VALUES_MAX = 16 };

typedef struct extent_rule {
    const char *name;
    phrase_number least, most, multiple;
    bool power_of_two;
    /* What the default sweep gives the extent while it varies another. */
    int64_t usual[RULE_VALUES_MAX];
    int usual_count;
    bool only_usual;
} extent_rule;

/* `keys` are those that a phrase may name, and end in {0}. A domain with no limits needs none. */
bool domain_read(input_domain *domain, const char *phrase, const table_key *keys, problem *why);

/* Adds comma-separated phrases to a rule that started as extent_rule_for. */
extent_rule extent_rule_for(const char *name);
bool extent_rule_read(extent_rule *rule, const char *phrases, const table_key *keys, problem *why);

/* The value nearest to `wanted` that the rule allows, given the case's other keys: the next above
 * if there is one. It is `wanted` itself if and only if that is allowed. */
int64_t extent_rule_nearest(const extent_rule *rule, const test_case *subject, int64_t wanted);

#endif
