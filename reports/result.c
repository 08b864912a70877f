#include "reports/result.h"

#include "core/fields.h"
#include "core/median.h"
#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

result_status result_status_of(const json_t *result) {
    return result_status_find(field_text(result, "status"));
}

bool result_failed(const json_t *result) {
    result_status status = result_status_of(result);
    return status == RESULT_FAIL || status == RESULT_CRASH || status == RESULT_TIMEOUT;
}

bool result_is_finding(const json_t *result) {
    return result_failed(result) && field_text(result, "known") == NULL;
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
