#include "reports/record/result.h"

#include "core/fields.h"
#include "core/median.h"
#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

result_status result_status_of(const json_t *result) {
    result_status status = RESULT_PASS;
    while (status < RESULT_STATUS_COUNT &&
           !text_equal(result_status_name(status), field_text(result, "status"))) {
        status++;
    }
    return status;
}

bool result_failed(const json_t *result) {
    result_status status = result_status_of(result);
    return status == RESULT_FAIL || status == RESULT_CRASH || status == RESULT_TIMEOUT;
}

bool result_is_finding(const json_t *result) {
    return result_failed(result) && field_text(result, "known") == NULL;
}

void result_add_failure(json_t *result, const finding *found, const char *format, ...) {
    text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&message, format, arguments);
    va_end(arguments);
    verdict judged = {0};
    verdict_fail(&judged, found, "%s", message.data);
    json_t *failure = verdict_conclude(&judged);
    json_object_set(result, "status", json_object_get(failure, "status"));
    json_object_set(result, "findings", json_object_get(failure, "findings"));
    json_decref(failure);
    json_object_del(result, "timing");
    verdict_free(&judged);
    free(message.data);
}

const char *result_case_name(const json_t *result) {
    const char *id = field_text_or(result, "id", "");
    const char *slash = strchr(id, '/');
    return slash != NULL ? slash + 1 : id;
}

char *result_key(const json_t *result) {
    return text_format("%s %lld %s", field_text_or(result, "id", ""),
                       (long long)field_integer(result, "device"),
                       field_text_or(result, "variant", "machine"));
}

static void explain_member(text *lines, const json_t *object, const char *name) {
    const char *value = field_text(object, name);
    if (value != NULL) {
        text_add(lines, "%s:%*s%s%s", name, (int)(8 - strlen(name)), "", value,
                 text_ends_with(value, "\n") ? "" : "\n");
    }
}

char *result_explanation(const json_t *result) {
    static const char *const closing[] = {"reason", "known", "output", "shrunk", "replay"};
    const json_t *findings = json_object_get(result, "findings");
    text lines = {0};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *found = json_array_get(findings, i);
        text_add(&lines, "%s: %s\n", field_text_or(found, "kind", ""),
                 field_text_or(found, "message", ""));
        explain_member(&lines, found, "input");
        explain_member(&lines, found, "got");
        explain_member(&lines, found, "want");
        if (field_text(found, "unit") != NULL) {
            text_add(&lines, "error:   %.4g %s\n", field_number(found, "error"),
                     field_text(found, "unit"));
        }
    }
    for (size_t i = 0; i < COUNT_OF(closing); i++) {
        explain_member(&lines, result, closing[i]);
    }
    return text_take(&lines);
}

static double median_over(const json_t *array, double (*value_of)(const json_t *)) {
    size_t count = json_array_size(array);
    double *values = memory_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = value_of(json_array_get(array, i));
    }
    double middle = median_in_place(values, count);
    free(values);
    return middle;
}

double round_seconds(const json_t *round) {
    return median_over(json_object_get(round, "samples"), number_from_json);
}

double result_seconds(const json_t *result) {
    return median_over(json_object_get(json_object_get(result, "timing"), "rounds"), round_seconds);
}
