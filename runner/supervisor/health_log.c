#include "runner/supervisor/health_log.h"

#include "core/fields.h"
#include "core/memory.h"
#include "runner/supervisor/link.h"

static const double nvml_timeout = 120;

json_t *health_log_read(void) {
    target_spec host = {0};
    problem why;
    json_t *readings = json_object();
    /* Any worker can be asked, and this one starts at once and makes no CUDA context. */
    if (target_spec_parse("cpu", &host, &why)) {
        worker_link *link = link_create(&host, &(link_options){0});
        json_t *question = json_string("health");
        json_t *result = link_ask(link, "device", question, 0, nvml_timeout);
        json_object_update(readings, json_object_get(result, "answer"));
        json_decref(result);
        json_decref(question);
        link_destroy(link);
    }
    if (json_object_size(readings) == 0) {
        field_set_text(readings, "absent", "NVML gave no answer");
    }
    target_spec_free(&host);
    return readings;
}

static void add_constants(json_t *targets, const json_t *gpus) {
    static const char *const constants[] = {"vbios", "max_sm_mhz", "max_memory_mhz"};
    for (size_t i = 0; i < json_array_size(targets); i++) {
        json_t *device = json_object_get(json_array_get(targets, i), "device");
        const json_t *readings = json_object_get(gpus, field_text_or(device, "uuid", ""));
        for (size_t j = 0; j < COUNT_OF(constants); j++) {
            json_object_set(device, constants[j], json_object_get(readings, constants[j]));
        }
    }
}

void health_log_add(json_t *header, const json_t *before, const json_t *after) {
    json_t *first = json_object_get(before, "gpus");
    json_t *gpus = json_object();
    for (void *at = json_object_iter(first); at != NULL; at = json_object_iter_next(first, at)) {
        const char *uuid = json_object_iter_key(at);
        json_object_set_new(gpus, uuid,
                            json_pack("{sO sO*}", "before", json_object_iter_value(at), "after",
                                      json_object_get(json_object_get(after, "gpus"), uuid)));
    }
    const char *absent = field_text_or(before, "absent", field_text(after, "absent"));
    json_object_set_new(header, "health", json_pack("{so ss*}", "gpus", gpus, "absent", absent));
    add_constants(json_object_get(header, "targets"), first);
    if (absent != NULL) {
        json_array_append_new(json_object_get(header, "notices"),
                              json_sprintf("clocks and ECC counters were not read: %s", absent));
    }
}
