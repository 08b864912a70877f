#include "runner/supervisor/shrink.h"

#include "core/clock.h"
#include "core/text.h"
#include "suites/case.h"

#include <stdlib.h>

enum { CONFIRMATIONS = 3 };

typedef struct shrinking {
    worker_link *link;
    const char *kind;
    uint64_t seed;
    double deadline;
    json_t *tried; /* names */
} shrinking;

static bool fails(const shrinking *state, const test_case *variant, double timeout) {
    case_result result = link_check(state->link, variant, state->seed, timeout);
    bool same = text_equal(result_first_finding(&result).kind, state->kind);
    result_free(&result);
    return same;
}

static bool still_fails(const shrinking *state, test_case *variant) {
    problem ignored;
    if (variant->family->settle(variant, &ignored) != CASE_SETTLED) {
        return false;
    }
    char *name = case_name(variant);
    bool fresh = json_object_get(state->tried, name) == NULL;
    json_object_set_new(state->tried, name, json_null());
    free(name);
    return fresh && fails(state, variant, state->deadline - clock_seconds() + 1);
}

/* Replaces `smallest` by its first variant that still fails. */
static bool step(const shrinking *state, test_case *smallest) {
    for (int attempt = 0; clock_seconds() < state->deadline; attempt++) {
        test_case variant = case_copy(smallest);
        bool offered = variant.family->shrink(&variant, state->seed, attempt);
        if (offered && still_fails(state, &variant)) {
            case_free(smallest);
            *smallest = variant;
            return true;
        }
        case_free(&variant);
        if (!offered) {
            break;
        }
    }
    return false;
}

char *shrink_failure(worker_link *link, const test_case *subject, const case_result *failure,
                     uint64_t seed, double seconds) {
    /* Within so short a budget, a variant that is merely slow would pass for a hang. */
    problem ignored;
    if (subject->family->shrink == NULL || failure->status == RESULT_TIMEOUT ||
        link_open(link, &ignored) == NULL) {
        return NULL;
    }
    char *name = case_name(subject);
    shrinking state = {link, result_first_finding(failure).kind, seed, clock_seconds() + seconds,
                       json_pack("{s:n}", name)};
    test_case smallest = case_copy(subject);
    bool shrunk = false;
    while (step(&state, &smallest)) {
        shrunk = true;
    }
    /* The row must not owe its failure to the variants before it, or to chance. */
    for (int i = 0; shrunk && i < CONFIRMATIONS; i++) {
        if (i == 0) {
            link_stop(link);
        }
        shrunk = fails(&state, &smallest, seconds + 1);
    }
    char *row = shrunk ? case_row(&smallest) : NULL;
    case_free(&smallest);
    json_decref(state.tried);
    free(name);
    return row;
}
