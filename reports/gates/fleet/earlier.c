#include "reports/gates/fleet/earlier.h"

#include "core/fields.h"
#include "core/text.h"

const char *identity_of(const json_t *header, const json_t *device) {
    return field_text_or(device, "uuid",
                         field_text_or(json_object_get(header, "environment"), "host", "unknown"));
}

static void index_device(earlier *past, size_t record, const json_t *device) {
    const char *identity = identity_of(past->records->items[record].header, device);
    const json_t *other = json_object_get(past->gpus, identity);
    bool several = other != NULL && (field_flag(other, "several") ||
                                     (size_t)field_integer(other, "record") != record);
    json_object_set_new(past->gpus, identity,
                        json_pack("{sI sO* sb}", "record", (json_int_t)record, "device", device,
                                  "several", several));
}

static void index_record(earlier *past, size_t record) {
    const json_t *header = past->records->items[record].header;
    const json_t *targets = json_object_get(header, "targets");
    size_t gpus = 0;
    /* A record's host stands for it only if it has no GPU. */
    for (int pass = 0; pass < 2 && gpus == 0; pass++) {
        for (size_t i = 0; i < json_array_size(targets); i++) {
            const json_t *device = json_object_get(json_array_get(targets, i), "device");
            if (pass == 1 || field_text(device, "uuid") != NULL) {
                index_device(past, record, device);
                gpus++;
            }
        }
    }
}

earlier earlier_index(const places *records) {
    earlier past = {.records = records, .gpus = json_object(), .loaded_record = records->count};
    for (size_t i = 0; i < records->count; i++) {
        index_record(&past, i);
    }
    return past;
}

const snapshot *earlier_find(earlier *past, const char *identity, problem *why) {
    json_t *entry = json_object_get(past->gpus, identity);
    if (entry == NULL) {
        problem_set(why, "not in the old run (`assay compare` takes two different GPUs)");
        return NULL;
    }
    json_object_set_new(entry, "found", json_true());
    size_t record = (size_t)field_integer(entry, "record");
    if (record != past->loaded_record) {
        device_runs_free(&past->loaded);
        past->loaded_record = past->records->count;
        if (!device_runs_load(&past->loaded, past->records->items[record].path, why)) {
            return NULL;
        }
        past->loaded_record = record;
    }
    for (size_t i = 0; i < past->loaded.count; i++) {
        const snapshot *run = &past->loaded.runs[i];
        if (run->complete && text_equal(identity_of(run->header, run->device), identity)) {
            return run;
        }
    }
    problem_set(why, "the old run, %s, is incomplete", past->records->items[record].path);
    return NULL;
}

const char *earlier_chosen(const earlier *past, const char *identity) {
    const json_t *entry = json_object_get(past->gpus, identity);
    return field_flag(entry, "several") ? past->records->items[field_integer(entry, "record")].path
                                        : NULL;
}

void earlier_free(earlier *past) {
    device_runs_free(&past->loaded);
    json_decref(past->gpus);
}
