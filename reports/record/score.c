#include "reports/record/score.h"

#include "core/fields.h"
#include "core/text.h"

#include <stdlib.h>

void gate_add_regressions(gate_verdict *gate, const json_t *regressions) {
    if (json_array_size(regressions) > 0) {
        gate->regressions = gate->regressions != NULL ? gate->regressions : json_array();
        json_array_extend(gate->regressions, (json_t *)regressions);
    }
}

void gate_add_trouble(gate_verdict *gate, const char *format, ...) {
    text said = {0};
    TEXT_ADD_ARGUMENTS(said, format);
    char *valid = text_valid_utf8(said.data);
    gate->troubles = gate->troubles != NULL ? gate->troubles : json_array();
    json_array_append_new(gate->troubles, json_string(valid));
    free(valid);
    free(said.data);
}

void gate_free(gate_verdict *gate) {
    json_decref(gate->regressions);
    json_decref(gate->troubles);
    *gate = (gate_verdict){0};
}

void score_add(score *counted, const case_result *result) {
    result_status status = result->status;
    counted->total++;
    breakdown_add(&counted->groups, result);
    counted->fixed += result->fixed != NULL;
    if (result_failed(result) && !result_is_finding(result)) {
        counted->known++;
        counted->natures[known_nature_named(result->nature)]++;
        return;
    }
    counted->counts[status]++;
    char **first = status == RESULT_SKIP ? &counted->first_skip : &counted->first_error;
    if ((status == RESULT_SKIP || status == RESULT_ERROR) && *first == NULL) {
        *first = text_format("%s: %s", result->id, result->reason != NULL ? result->reason : "");
    }
}

void score_free(score *counted) {
    free(counted->first_skip);
    free(counted->first_error);
    json_decref(counted->named);
    breakdown_free(&counted->groups);
    *counted = (score){0};
}

size_t score_findings(const score *counted) {
    return counted->counts[RESULT_FAIL] + counted->counts[RESULT_CRASH] +
           counted->counts[RESULT_TIMEOUT];
}

void score_note_named(score *counted, const char *phrase, bool checked) {
    counted->named = counted->named != NULL ? counted->named : json_object();
    json_object_set_new(counted->named, phrase,
                        json_boolean(checked || field_flag(counted->named, phrase)));
}

static bool is_shard(const json_t *header) {
    return field_integer(json_object_get(header, "shard"), "count") > 1;
}

bool score_checked_nothing(const score *counted, const json_t *header) {
    return counted->counts[RESULT_SKIP] == counted->total && !is_shard(header);
}

void score_add_troubles(const score *counted, const json_t *header, json_t *troubles) {
    size_t planned = (size_t)field_integer(header, "planned");
    /* The verdict of a qualification also counts the passes of its other stages. */
    char *where =
        counted->stage != NULL ? text_format(" in the stage '%s'", counted->stage) : text_copy("");
    if (counted->counts[RESULT_ERROR] > 0) {
        json_array_append_new(troubles,
                              json_sprintf("%zu" SCORE_NOT_RUN "%s", counted->counts[RESULT_ERROR],
                                           counted->first_error));
    }
    if (counted->total < planned) {
        json_array_append_new(troubles, json_sprintf("the run is incomplete: %zu of %zu cases ran",
                                                     counted->total, planned));
    } else if (counted->total > 0 && score_checked_nothing(counted, header)) {
        json_array_append_new(
            troubles, json_sprintf("nothing was checked%s: every case was skipped, first %s", where,
                                   counted->first_skip));
    }
    /* Others' passes must not hide a named target, suite or filter that was all skips. */
    const char *phrase = NULL;
    json_t *checked = NULL;
    json_t *named = json_array_size(troubles) == 0 && !is_shard(header) ? counted->named : NULL;
    json_object_foreach(named, phrase, checked) {
        if (json_is_false(checked)) {
            json_array_append_new(
                troubles,
                json_sprintf("nothing was checked %s%s: every case was skipped", phrase, where));
        }
    }
    free(where);
    const json_t *missing = json_object_get(header, "missing_gpus");
    for (size_t i = 0; i < json_array_size(missing); i++) {
        const json_t *gpu = json_array_get(missing, i);
        json_array_append_new(troubles, json_sprintf("%s is missing: %s",
                                                     field_text_or(gpu, "identity", "a GPU"),
                                                     field_text_or(gpu, "reason", "")));
    }
}

outcome score_outcome(const score *counted, const json_t *troubles) {
    if (score_findings(counted) > 0) {
        return OUTCOME_FINDINGS;
    }
    return json_array_size(troubles) > 0 || counted->total == 0 ? OUTCOME_COULD_NOT : OUTCOME_HELD;
}

json_t *score_footer(const score *counted, double seconds, outcome code, json_t *troubles,
                     json_t *regressions) {
    return json_pack("{ss sf si sO sO* sO*}", "type", "footer", "seconds", seconds, "exit",
                     (int)code, "troubles", troubles, "checked", counted->named, "regressions",
                     regressions);
}

char *score_natures(const score *counted) {
    static const struct {
        known_nature nature;
        const char *words;
    } parts[] = {{NATURE_DEFECT, "by defects"},
                 {NATURE_DOCUMENTED, "as documented"},
                 {NATURE_POLICY, "by assay's policy"},
                 {NATURE_UNSTATED, "unclassified"}};
    if (counted->natures[NATURE_UNSTATED] == counted->known) {
        return text_copy("");
    }
    text line = {0};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        size_t count = counted->natures[parts[i].nature];
        if (count > 0) {
            text_add(&line, "%s%zu %s", line.data == NULL ? " (" : ", ", count, parts[i].words);
        }
    }
    text_add(&line, ")");
    return text_take(&line);
}

char *score_summary(const score *counted) {
    char *natures = score_natures(counted);
    char *known = text_format("known%s", natures);
    free(natures);
    const struct {
        size_t count;
        const char *words;
    } extras[] = {
        {counted->counts[RESULT_CRASH], "crashed"},
        {counted->counts[RESULT_TIMEOUT], "timed out"},
        {counted->counts[RESULT_SKIP], "skipped"},
        {counted->known, known},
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
    free(known);
    return text_take(&line);
}
