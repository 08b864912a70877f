#include "reports/record/environment.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/record/record.h"

#include <stdlib.h>

static void add_fact(json_t *facts, const char *name, const json_t *value) {
    if (json_is_string(value)) {
        field_set_text(facts, name, json_string_value(value));
    } else if (json_is_real(value)) {
        char *shown = text_format("%.15g", json_real_value(value));
        field_set_text(facts, name, shown);
        free(shown);
    } else if (value != NULL && !(json_is_array(value) && json_array_size(value) == 0)) {
        char *shown = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
        field_set_text(facts, name, shown);
        free(shown);
    }
}

/* Jansson's parser bounds the depth. */
static void add_members(json_t *facts, const char *prefix, json_t *object) {
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        json_t *value = json_object_iter_value(at);
        char *name = text_format("%s%s%s", prefix, json_object_iter_key(at),
                                 json_is_object(value) ? " " : "");
        if (json_is_object(value)) {
            add_members(facts, name, value);
        } else {
            add_fact(facts, name, value);
        }
        free(name);
    }
}

static void add_target(json_t *facts, const json_t *target, bool spans) {
    const char *label = field_text_or(target, "label", "");
    json_t *device = json_deep_copy(json_object_get(target, "device"));
    const char *kind = text_equal(field_text(target, "memory"), "host") ? "host device" : "GPU";
    char *prefix = spans ? text_format("%s %lld ", kind, (long long)field_integer(device, "index"))
                         : text_format("%s ", kind);
    json_object_del(device, "index");
    add_members(facts, prefix, device);
    free(prefix);
    json_decref(device);
    json_t *rest = json_deep_copy(target);
    json_object_del(rest, "label");
    json_object_del(rest, "device");
    prefix = text_format("target %s ", label);
    add_members(facts, prefix, rest);
    free(prefix);
    json_decref(rest);
}

json_t *environment_facts(const json_t *header, int device) {
    static const char *const settings[] = {"assay",     "build",    "command", "seed",
                                           "tier",      "suites",   "filters", "known",
                                           "ulp_limit", "sanitizer"};
    json_t *facts = json_object();
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        add_fact(facts, settings[i], json_object_get(header, settings[i]));
    }
    add_members(facts, "", json_object_get(header, "environment"));
    const json_t *targets = json_object_get(header, "targets");
    bool spans = device == EVERY_DEVICE && record_spans_devices(header);
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        if (device == EVERY_DEVICE ||
            field_integer(json_object_get(target, "device"), "index") == device) {
            add_target(facts, target, spans);
        }
    }
    return facts;
}
