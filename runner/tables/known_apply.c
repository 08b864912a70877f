#include "core/fields.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "reports/render/known_file.h"
#include "runner/tables/known.h"
#include "runner/tables/version_range.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct matching {
    const json_t *rows;
    const json_t *target;
    /* A renamed target answers to rows for its label and for the name that it declares. */
    const char *id;
    char *declared_id;
} matching;

static bool any_matches(const json_t *patterns, const char *subject) {
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        if (text_matches(json_string_value(json_array_get(patterns, i)), subject)) {
            return true;
        }
    }
    return false;
}

static bool applies(const matching *match, const json_t *row) {
    const json_t *ids = json_object_get(row, "id");
    const json_t *place = json_object_get(match->target, "device");
    return (any_matches(ids, match->id) || any_matches(ids, match->declared_id)) &&
           version_range_holds(field_text_or(row, "version", ""),
                               field_text_or(match->target, "version", "")) &&
           version_range_holds(field_text_or(row, "driver", ""),
                               field_text_or(place, "driver", "")) &&
           text_matches(field_text_or(row, "gpu", "*"), field_text_or(place, "name", ""));
}

/* A kind is named, never matched by pattern, so that no row covers a crash by accident. */
static bool names_kind(const json_t *row, const finding *found) {
    const json_t *kinds = json_object_get(row, "kind");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        if (text_equal(json_string_value(json_array_get(kinds, i)), found->kind)) {
            return true;
        }
    }
    return false;
}

static bool within_ceilings(const json_t *row, const finding *found) {
    /* An error of no stated size cannot be shown to be under a ceiling. */
    double error = found->unit != NULL ? found->error : INFINITY;
    return error <= field_number(row, "max_error") &&
           found->share <= field_number(row, "max_share");
}

static void add_remark(case_result *result, finding *found, const char *remark, const json_t *row) {
    char *message = text_format("%s; %s at %s", found->message, remark, field_text(row, "origin"));
    found->message = result_keep(result, message);
    free(message);
}

/* The row that covers a finding. Failing that, the finding is told of a row that nearly did. */
static const json_t *cover(const matching *match, case_result *result, finding *found) {
    const json_t *passed = NULL;
    const json_t *of_other_kind = NULL;
    for (size_t i = 0; i < json_array_size(match->rows); i++) {
        const json_t *row = json_array_get(match->rows, i);
        if (!names_kind(row, found)) {
            of_other_kind =
                !field_flag(row, "bundled") && applies(match, row) ? row : of_other_kind;
        } else if (applies(match, row)) {
            if (within_ceilings(row, found)) {
                return row;
            }
            passed = row;
        }
    }
    if (passed != NULL) {
        add_remark(result, found, "that is past a ceiling of the known finding", passed);
    } else if (of_other_kind != NULL) {
        add_remark(result, found, "this kind is not named by the known finding", of_other_kind);
    }
    return NULL;
}

static void mark_known(const matching *match, case_result *result) {
    const char *reason = NULL;
    bool all_covered = true;
    for (size_t i = 0; i < result->finding_count; i++) {
        const json_t *row = cover(match, result, &result->findings[i]);
        all_covered = all_covered && row != NULL;
        reason = reason != NULL ? reason : field_text(row, "reason");
    }
    result->known = result_keep(result, all_covered ? reason : NULL);
}

static void mark_fixed(const matching *match, case_result *result) {
    for (size_t i = 0; i < json_array_size(match->rows); i++) {
        const json_t *row = json_array_get(match->rows, i);
        const char *witness = field_text(row, "witness");
        if ((text_equal(witness, match->id) || text_equal(witness, match->declared_id)) &&
            applies(match, row)) {
            result->fixed = result_keep(result, field_text(row, "reason"));
            if (!field_flag(row, "bundled")) {
                char *message = text_format("this witness passes now, so the finding is fixed; "
                                            "remove or narrow the row at %s",
                                            field_text(row, "origin"));
                result_fail(result,
                            &(finding){.kind = KIND_STALE_KNOWN_FINDING, .message = message});
                free(message);
            }
        }
    }
}

void known_apply(const json_t *rows, const json_t *target, case_result *result) {
    matching match = {
        .rows = rows,
        .target = target,
        .id = result->id,
        .declared_id = text_format("%s/%s", field_text(target, "name"), result_case_name(result)),
    };
    if (result_failed(result)) {
        mark_known(&match, result);
    } else if (result->status == RESULT_PASS) {
        mark_fixed(&match, result);
    }
    free(match.declared_id);
}

static bool witness_is_absent(const json_t *row, const case_list *list) {
    const char *witness = field_text(row, "witness");
    const char *slash = strchr(witness, '/');
    if (slash != NULL && json_object_get(list->places, slash + 1) != NULL) {
        return false;
    }
    bool has_others = false;
    for (size_t i = 0; !has_others && i < list->count; i++) {
        char *id = text_format("%.*s/%s", (int)strcspn(witness, "/"), witness, list->cases[i].name);
        has_others = any_matches(json_object_get(row, "id"), id);
        free(id);
    }
    return has_others;
}

const json_t *known_find_absent_witness(const json_t *rows, const case_list *list) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!field_flag(row, "bundled") && field_text(row, "witness") != NULL &&
            witness_is_absent(row, list)) {
            return row;
        }
    }
    return NULL;
}
