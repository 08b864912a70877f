#include "core/verdict.h"

#include "core/digest.h"
#include "core/text.h"

#include <stdlib.h>

void verdict_compared(verdict *judged, int64_t count) {
    judged->compared += count;
}

bool verdict_fail(verdict *judged, const finding *found, const char *format, ...) {
    text message = {0};
    TEXT_ADD_ARGUMENTS(message, format);
    finding told = *found;
    told.message = message.data;
    result_fail(&judged->result, &told);
    free(message.data);
    return false;
}

bool verdict_skip(verdict *judged, const char *format, ...) {
    text reason = {0};
    TEXT_ADD_ARGUMENTS(reason, format);
    result_mark(&judged->result, RESULT_SKIP, reason.data);
    free(reason.data);
    return false;
}

bool verdict_error(verdict *judged, const char *format, ...) {
    text reason = {0};
    TEXT_ADD_ARGUMENTS(reason, format);
    result_mark(&judged->result, RESULT_ERROR, reason.data);
    free(reason.data);
    return false;
}

void verdict_metric(verdict *judged, const char *name, double value) {
    verdict_series(judged, name, &value, 1);
}

void verdict_series(verdict *judged, const char *name, const double *values, size_t count) {
    const declared_metric *metric = metric_find(name);
    if (metric == NULL) {
        verdict_error(judged, "the metric '%s' is not declared in core/metric.c", name);
    } else {
        result_measure(&judged->result, metric, values, count);
    }
}

void verdict_note(verdict *judged, const char *name, const char *format, ...) {
    text note = {0};
    TEXT_ADD_ARGUMENTS(note, format);
    result_note(&judged->result, name, note.data);
    free(note.data);
}

void verdict_digest(verdict *judged, const void *bytes, size_t count) {
    judged->digest = digest_bytes(judged->digest, bytes, count);
    judged->has_digest = true;
}

result_status verdict_status(const verdict *judged) {
    bool empty = judged->result.status == RESULT_PASS && judged->compared <= 0;
    return empty ? RESULT_ERROR : judged->result.status;
}

json_t *verdict_conclude(verdict *judged) {
    case_result *result = &judged->result;
    char digest[DIGEST_TEXT_SIZE];
    result_mark(result, verdict_status(judged), "nothing was compared");
    if (judged->has_digest && result->status != RESULT_SKIP && result->status != RESULT_ERROR) {
        result->digest = digest_format(judged->digest, digest);
    }
    json_t *encoded = result_encode(result);
    verdict_free(judged);
    return encoded;
}

void verdict_free(verdict *judged) {
    result_free(&judged->result);
    *judged = (verdict){0};
}
