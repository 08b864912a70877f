#include "reports/record/naming.h"

#include "core/fields.h"
#include "core/text.h"

#include <string.h>

bool record_spans_devices(const json_t *header) {
    const json_t *targets = json_object_get(header, "targets");
    json_t *devices = json_object();
    bool spans = false;
    for (size_t i = 0; !spans && i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        const char *label = field_text_or(target, "label", "");
        json_int_t index = field_integer(json_object_get(target, "device"), "index");
        spans = json_object_get(devices, label) != NULL && field_integer(devices, label) != index;
        field_set_integer(devices, label, index);
    }
    json_decref(devices);
    return spans;
}

char *result_title(const char *stem, const json_t *result, bool with_device) {
    const char *variant = field_text_or(result, "variant", "machine");
    text title = {0};
    text_add(&title, "%s", stem);
    if (with_device) {
        text_add(&title, "/device=%lld", (long long)field_integer(result, "device"));
    }
    if (!text_equal(variant, "machine")) {
        text_add(&title, "/variant=%s", variant);
    }
    return text_take(&title);
}

char *result_label(const json_t *result) {
    const char *id = field_text_or(result, "id", "");
    return text_format("%.*s", (int)strcspn(id, "/"), id);
}
