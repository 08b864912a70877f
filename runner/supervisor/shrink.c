#include "runner/supervisor/shrink.h"

#include "core/clock.h"
#include "core/fields.h"
#include "core/text.h"
#include "reports/record/result.h"
#include "suites/family.h"

#include <stdlib.h>

typedef struct search {
    worker_link *link;
    const char *kind;
    uint64_t seed;
    double deadline;
    json_t *tried; /* names */
} search;

static const char *kind_of(const json_t *result) {
    return field_text(json_array_get(json_object_get(result, "findings"), 0), "kind");
}

static bool still_fails(const search *hunt, test_case *variant) {
    problem ignored;
    if (variant->family->settle(variant, &ignored) != CASE_SETTLED) {
        return false;
    }
    char *name = case_name(variant);
    bool fresh = json_object_get(hunt->tried, name) == NULL;
    json_object_set_new(hunt->tried, name, json_null());
    free(name);
    if (!fresh) {
        return false;
    }
    json_t *result =
        link_check(hunt->link, variant, hunt->seed, hunt->deadline - clock_seconds() + 1);
    bool fails = text_equal(kind_of(result), hunt->kind);
    json_decref(result);
    return fails;
}

/* Replaces `smallest` by its first variant that still fails. */
static bool step(const search *hunt, test_case *smallest) {
    for (int attempt = 0; clock_seconds() < hunt->deadline; attempt++) {
        test_case variant = case_copy(smallest);
        bool offered = variant.family->shrink(&variant, hunt->seed, attempt);
        if (offered && still_fails(hunt, &variant)) {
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

char *shrink_failure(worker_link *link, const test_case *subject, const json_t *failure,
                     uint64_t seed, double seconds) {
    /* Within so short a budget, a variant that is merely slow would pass for a hang. */
    if (subject->family->shrink == NULL || result_status_of(failure) == RESULT_TIMEOUT) {
        return NULL;
    }
    char *name = case_name(subject);
    search hunt = {link, kind_of(failure), seed, clock_seconds() + seconds,
                   json_pack("{s:n}", name)};
    test_case smallest = case_copy(subject);
    bool shrunk = false;
    while (step(&hunt, &smallest)) {
        shrunk = true;
    }
    char *row = shrunk ? case_row(&smallest) : NULL;
    case_free(&smallest);
    json_decref(hunt.tried);
    free(name);
    return row;
}
