#include "reports/record/health.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"

static const json_t *reading_of(const json_t *header, const char *uuid, const char *when) {
    const json_t *gpus = json_object_get(json_object_get(header, "health"), "gpus");
    return uuid != NULL ? json_object_get(json_object_get(gpus, uuid), when) : NULL;
}

json_int_t health_rise(const json_t *header, const char *uuid, const char *counter) {
    const json_t *before = json_object_get(reading_of(header, uuid, "before"), counter);
    const json_t *after = json_object_get(reading_of(header, uuid, "after"), counter);
    return before != NULL && after != NULL ? json_integer_value(after) - json_integer_value(before)
                                           : 0;
}

char *health_summary(const json_t *header, const char *uuid) {
    static const struct {
        const char *member;
        const char *words;
    } shown[] = {{"ecc_corrected", "corrected ECC errors"},
                 {"ecc_uncorrected", "uncorrected"},
                 {"sm_mhz", "SM MHz"},
                 {"celsius", "degrees C"}};
    const json_t *health = json_object_get(header, "health");
    const json_t *before = reading_of(header, uuid, "before");
    const json_t *after = reading_of(header, uuid, "after");
    if (before == NULL || after == NULL) {
        return health == NULL
                   ? NULL
                   : text_format("not read: %s",
                                 field_text_or(health, "absent", "NVML does not list this device"));
    }
    text line = {0};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        if (json_object_get(before, shown[i].member) != NULL &&
            json_object_get(after, shown[i].member) != NULL) {
            text_add(&line, "%s %lld to %lld, ", shown[i].words,
                     (long long)field_integer(before, shown[i].member),
                     (long long)field_integer(after, shown[i].member));
        }
    }
    text_add(&line, "throttling %s to %s", field_text_or(before, "throttling", "unknown"),
             field_text_or(after, "throttling", "unknown"));
    return text_take(&line);
}
