#include "runner/tables/version_range.h"

#include "core/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct term {
    char relation[4];
    char bound[128];
} term;

static bool next_term(const char **at, term *found) {
    *at += strspn(*at, " ,");
    size_t length = strspn(*at, "<>=!");
    snprintf(found->relation, sizeof found->relation, "%.*s", (int)length, *at);
    *at += length + strspn(*at + length, " ");
    size_t bound_length = strcspn(*at, " ,");
    snprintf(found->bound, sizeof found->bound, "%.*s", (int)bound_length, *at);
    *at += bound_length;
    return length + bound_length > 0;
}

static bool is_numeric(const char *bound) {
    size_t length = strspn(bound, "0123456789.");
    return isdigit((unsigned char)bound[0]) &&
           (bound[length] == '\0' || text_equal(bound + length - 1, ".*"));
}

static int compare(const char *version, const char *bound) {
    while (isdigit((unsigned char)*bound)) {
        char *version_end = NULL;
        char *bound_end = NULL;
        unsigned long long has =
            isdigit((unsigned char)*version) ? strtoull(version, &version_end, 10) : 0;
        unsigned long long limit = strtoull(bound, &bound_end, 10);
        if (has != limit) {
            return has < limit ? -1 : 1;
        }
        version = version_end != NULL && *version_end == '.' ? version_end + 1 : "";
        bound = bound_end + (*bound_end == '.');
    }
    return 0;
}

static bool term_holds(const term *rule, const char *version) {
    bool plain = rule->relation[0] == '\0' || rule->relation[0] == '=';
    if (plain && (text_equal(rule->bound, "*") || text_equal(rule->bound, version))) {
        return true;
    }
    if (!is_numeric(rule->bound) || !isdigit((unsigned char)version[0])) {
        return false;
    }
    int order = compare(version, rule->bound);
    if (rule->relation[0] == '!') {
        return order != 0;
    }
    return order == 0 ? plain || rule->relation[1] == '='
                      : rule->relation[0] == (order < 0 ? '<' : '>');
}

bool version_range_holds(const char *range, const char *version) {
    term rule;
    while (next_term(&range, &rule)) {
        if (!term_holds(&rule, version)) {
            return false;
        }
    }
    return true;
}

bool version_range_check(const char *range, problem *why) {
    term rule;
    for (const char *at = range; next_term(&at, &rule);) {
        bool plain = rule.relation[0] == '\0' || text_has_word("= ==", rule.relation);
        bool ordered = text_has_word("< <= > >= !=", rule.relation) && is_numeric(rule.bound);
        if (!ordered && !(plain && isalnum((unsigned char)rule.bound[0])) &&
            !(plain && text_equal(rule.bound, "*"))) {
            return problem_set(why, "'%.100s' is not a version range; write it like \">=3.0 <3.1\"",
                               range);
        }
    }
    return true;
}
