#include "reports/record/score.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/result.h"

#include <stdlib.h>

void score_add(score *counted, const json_t *result) {
    result_status status = result_status_of(result);
    counted->total++;
    counted->fixed += field_text(result, "fixed") != NULL;
    if (result_failed(result) && !result_is_finding(result)) {
        counted->known++;
        return;
    }
    counted->counts[status]++;
    char **first = status == RESULT_SKIP ? &counted->first_skip : &counted->first_error;
    if ((status == RESULT_SKIP || status == RESULT_ERROR) && *first == NULL) {
        *first =
            text_format("%s: %s", field_text(result, "id"), field_text_or(result, "reason", ""));
    }
}

void score_free(score *counted) {
    free(counted->first_skip);
    free(counted->first_error);
    *counted = (score){0};
}

size_t score_findings(const score *counted) {
    return counted->counts[RESULT_FAIL] + counted->counts[RESULT_CRASH] +
           counted->counts[RESULT_TIMEOUT];
}

void score_add_troubles(const score *counted, size_t planned, json_t *troubles) {
    if (counted->counts[RESULT_ERROR] > 0) {
        json_array_append_new(troubles,
                              json_sprintf("%zu of the cases could not be run, first %s",
                                           counted->counts[RESULT_ERROR], counted->first_error));
    }
    if (counted->total < planned) {
        json_array_append_new(troubles, json_sprintf("the run is incomplete: %zu of %zu cases ran",
                                                     counted->total, planned));
    } else if (counted->total > 0 && counted->counts[RESULT_SKIP] == counted->total) {
        json_array_append_new(troubles,
                              json_sprintf("nothing was checked: every case was skipped, first %s",
                                           counted->first_skip));
    }
}

outcome score_outcome(const score *counted, const json_t *troubles) {
    if (score_findings(counted) > 0) {
        return OUTCOME_FINDINGS;
    }
    return json_array_size(troubles) > 0 || counted->total == 0 ? OUTCOME_COULD_NOT : OUTCOME_HELD;
}

char *score_summary(const score *counted) {
    const struct {
        size_t count;
        const char *words;
    } extras[] = {
        {counted->counts[RESULT_CRASH], "crashed"},
        {counted->counts[RESULT_TIMEOUT], "timed out"},
        {counted->counts[RESULT_SKIP], "skipped"},
        {counted->known, "known"},
        {counted->fixed, "fixed"},
        {counted->counts[RESULT_ERROR], "could not be run"},
    };
    text line = {0};
    text_add(&line, "%zu passed, %zu failed", counted->counts[RESULT_PASS],
             counted->counts[RESULT_FAIL]);
    for (size_t i = 0; i < sizeof extras / sizeof extras[0]; i++) {
        if (extras[i].count > 0) {
            text_add(&line, ", %zu %s", extras[i].count, extras[i].words);
        }
    }
    return text_take(&line);
}
