#include "core/verdict.h"

#include "core/digest.h"
#include "core/fields.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>

static const char *const status_names[RESULT_STATUS_COUNT] = {"pass",    "fail", "crash",
                                                              "timeout", "skip", "error"};

const char *result_status_name(result_status status) {
    return status_names[status];
}

result_status result_status_find(const char *name) {
    result_status status = RESULT_PASS;
    while (status < RESULT_STATUS_COUNT && !text_equal(status_names[status], name)) {
        status++;
    }
    return status;
}

void verdict_compared(verdict *judged, int64_t count) {
    judged->compared += count;
}

static void keep_first(char **kept, const char *format, va_list arguments) {
    if (*kept == NULL) {
        text built = {0};
        text_add_list(&built, format, arguments);
        *kept = text_take(&built);
    }
}

static json_t *finding_to_json(const finding *found, const char *message) {
    json_t *entry = json_object();
    field_set_text(entry, "kind", found->kind);
    field_set_text(entry, "message", message);
    field_set_text(entry, "input", found->input);
    field_set_text(entry, "got", found->got);
    field_set_text(entry, "want", found->want);
    if (found->unit != NULL) {
        /* A NaN would slip under every ceiling. */
        field_set_number(entry, "error", isnan(found->error) ? INFINITY : found->error);
        field_set_text(entry, "unit", found->unit);
    }
    field_set_number(entry, "share", found->share > 0 ? found->share : 1);
    return entry;
}

static void keep_worst(json_t *findings, json_t *entry) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *earlier = json_array_get(findings, i);
        if (text_equal(field_text(earlier, "kind"), field_text(entry, "kind"))) {
            if (field_number(entry, "error") > field_number(earlier, "error")) {
                json_array_set(findings, i, entry);
            }
            return;
        }
    }
    json_array_append(findings, entry);
}

bool verdict_fail(verdict *judged, const finding *found, const char *format, ...) {
    char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    keep_first(&message, format, arguments);
    va_end(arguments);
    if (judged->findings == NULL) {
        judged->findings = json_array();
    }
    json_t *entry = finding_to_json(found, message);
    keep_worst(judged->findings, entry);
    json_decref(entry);
    free(message);
    return false;
}

bool verdict_skip(verdict *judged, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_first(&judged->skip_reason, format, arguments);
    va_end(arguments);
    return false;
}

bool verdict_error(verdict *judged, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_first(&judged->error_reason, format, arguments);
    va_end(arguments);
    return false;
}

static json_t *object_at(json_t **place) {
    if (*place == NULL) {
        *place = json_object();
    }
    return *place;
}

void verdict_metric(verdict *judged, const char *name, double value) {
    field_set_number(object_at(&judged->metrics), name, value);
}

void verdict_series(verdict *judged, const char *name, const double *values, size_t count) {
    json_t *series = json_array();
    for (size_t i = 0; i < count; i++) {
        bool whole = values[i] == rint(values[i]) && fabs(values[i]) < 0x1p53;
        json_array_append_new(series, whole ? json_integer((json_int_t)values[i])
                                            : number_to_json(values[i]));
    }
    json_object_set_new(object_at(&judged->metrics), name, series);
}

void verdict_note(verdict *judged, const char *name, const char *format, ...) {
    char *note = NULL;
    va_list arguments;
    va_start(arguments, format);
    keep_first(&note, format, arguments);
    va_end(arguments);
    field_set_text(object_at(&judged->notes), name, note);
    free(note);
}

void verdict_digest(verdict *judged, const void *bytes, size_t count) {
    judged->digest = digest_bytes(judged->digest, bytes, count);
    judged->has_digest = true;
}

result_status verdict_status(const verdict *judged) {
    if (judged->findings != NULL) {
        return RESULT_FAIL;
    }
    if (judged->error_reason == NULL && judged->skip_reason != NULL) {
        return RESULT_SKIP;
    }
    return judged->error_reason == NULL && judged->compared > 0 ? RESULT_PASS : RESULT_ERROR;
}

json_t *verdict_to_json(const verdict *judged) {
    result_status status = verdict_status(judged);
    json_t *result =
        json_pack("{s:s, s:O*, s:O*, s:O*}", "status", status_names[status], "findings",
                  judged->findings, "metrics", judged->metrics, "notes", judged->notes);
    char digest[DIGEST_TEXT_SIZE];
    if (status == RESULT_SKIP) {
        field_set_text(result, "reason", judged->skip_reason);
    } else if (status == RESULT_ERROR) {
        field_set_text(result, "reason",
                       judged->error_reason != NULL ? judged->error_reason
                                                    : "nothing was compared");
    } else if (judged->has_digest) {
        field_set_text(result, "digest", digest_format(judged->digest, digest));
    }
    return result;
}

void verdict_free(verdict *judged) {
    json_decref(judged->findings);
    json_decref(judged->metrics);
    json_decref(judged->notes);
    free(judged->skip_reason);
    free(judged->error_reason);
    *judged = (verdict){0};
}
