#include "core/verdict.h"

#include "core/digest.h"
#include "core/fields.h"
#include "core/text.h"

#include <stdlib.h>

/* Sets `words` to the formatted arguments of the calling function, for it to free. */
#define FORMAT_ARGUMENTS(words, format)                                                            \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        text_add_list(&(words), format, arguments);                                                \
        va_end(arguments);                                                                         \
    } while (0)

void verdict_compared(verdict *judged, int64_t count) {
    judged->compared += count;
}

bool verdict_fail(verdict *judged, const finding *found, const char *format, ...) {
    text message = {0};
    FORMAT_ARGUMENTS(message, format);
    finding told = *found;
    told.message = message.data;
    result_fail(&judged->result, &told);
    free(message.data);
    return false;
}

bool verdict_skip(verdict *judged, const char *format, ...) {
    text reason = {0};
    FORMAT_ARGUMENTS(reason, format);
    result_mark(&judged->result, RESULT_SKIP, reason.data);
    free(reason.data);
    return false;
}

bool verdict_error(verdict *judged, const char *format, ...) {
    text reason = {0};
    FORMAT_ARGUMENTS(reason, format);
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
    FORMAT_ARGUMENTS(note, format);
    if (judged->result.notes == NULL) {
        judged->result.notes = json_object();
    }
    field_set_text(judged->result.notes, name, note.data);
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
