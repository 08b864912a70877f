#include "reports/gates/fleet/join.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/health.h"
#include "reports/record/reading.h"
#include "reports/record/result.h"
#include "reports/render/figures.h"
#include "reports/render/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A record being written under another name. */
typedef struct draft {
    char *path;
    char *final_path;
    FILE *file;
    json_t *owners; /* the part of each result so far, by key */
    json_t *troubles;
    double seconds;
    outcome code;
} draft;

static void add_unless_present(json_t *all, const json_t *some,
                               bool (*same)(const json_t *, const json_t *)) {
    for (size_t i = 0; i < json_array_size(some); i++) {
        bool present = false;
        for (size_t j = 0; !present && j < json_array_size(all); j++) {
            present = same(json_array_get(all, j), json_array_get(some, i));
        }
        if (!present) {
            json_array_append_new(all, json_deep_copy(json_array_get(some, i)));
        }
    }
}

static bool same_text(const json_t *one, const json_t *other) {
    return json_equal(one, other) != 0;
}

static bool same_seat(const json_t *one, const json_t *other) {
    return text_equal(field_text(one, "label"), field_text(other, "label")) &&
           field_integer(json_object_get(one, "device"), "index") ==
               field_integer(json_object_get(other, "device"), "index");
}

json_t *join_header(const places *parts) {
    json_t *header = json_deep_copy(parts->items[0].header);
    json_t *targets = json_array();
    json_t *notices = json_array();
    json_int_t planned = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const json_t *part = parts->items[i].header;
        planned += field_integer(part, "planned");
        add_unless_present(targets, json_object_get(part, "targets"), same_seat);
        add_unless_present(notices, json_object_get(part, "notices"), same_text);
        json_object_update_missing(json_object_get(json_object_get(header, "health"), "gpus"),
                                   json_object_get(json_object_get(part, "health"), "gpus"));
    }
    field_set_integer(header, "planned", planned);
    json_object_set_new(header, "targets", targets);
    json_object_set_new(header, "notices", notices);
    return header;
}

static bool draft_open(draft *made, const char *folder, const json_t *header, problem *why) {
    *made = (draft){.path = text_format("%s/" RECORD_FILE ".%d", folder, (int)getpid()),
                    .final_path = text_format("%s/" RECORD_FILE, folder),
                    .owners = json_object(),
                    .troubles = json_array()};
    made->file = folder_make(folder, why) ? output_open(made->path, "we", why) : NULL;
    return made->file != NULL && record_append(made->file, made->path, header, why);
}

static bool draft_close(draft *made, bool sound, problem *why) {
    problem later;
    if (made->file != NULL) {
        sound = output_close(made->file, made->path, sound ? why : &later) && sound;
        sound = sound && (rename(made->path, made->final_path) == 0 ||
                          problem_environment(why, "cannot write %s: %s", made->final_path,
                                              strerror(errno)));
        unlink(made->path);
    }
    free(made->path);
    free(made->final_path);
    json_decref(made->owners);
    json_decref(made->troubles);
    return sound;
}

static bool add_results(draft *made, record_reader *reader, problem *why) {
    json_t *owner = json_sprintf("%s", reader->path);
    json_t *result = NULL;
    bool sound = true;
    while (sound && record_each(reader, &result, &sound, why)) {
        char *key = result_key(result);
        sound = json_object_get(made->owners, key) == NULL ||
                problem_set(why, "%s and %s both have %s",
                            field_text_or(made->owners, key, "another record"), reader->path,
                            field_text(result, "id"));
        json_object_set_new(made->owners, key, owner != NULL ? json_incref(owner) : json_null());
        sound = sound && record_append(made->file, made->path, result, why);
        free(key);
    }
    json_decref(result);
    json_decref(owner);
    return sound;
}

static bool add_part(draft *made, const char *path, problem *why) {
    record_reader reader;
    bool sound = record_open(&reader, path, why) && add_results(made, &reader, why) &&
                 record_require_complete(&reader, why);
    add_unless_present(made->troubles, json_object_get(reader.footer, "troubles"), same_text);
    made->seconds += json_number_value(json_object_get(reader.footer, "seconds"));
    made->code = outcome_worse(made->code, (outcome)field_integer(reader.footer, "exit"));
    record_close(&reader);
    return sound;
}

static void add_health(draft *made, const json_t *header) {
    const json_t *targets = json_object_get(header, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const char *uuid =
            field_text(json_object_get(json_array_get(targets, i), "device"), "uuid");
        if (health_rise(header, uuid, "ecc_uncorrected") > 0) {
            json_t *said = json_pack("[s+]", "uncorrected ECC errors during the run on ", uuid);
            add_unless_present(made->troubles, said, same_text);
            json_decref(said);
            made->code = OUTCOME_FINDINGS;
        }
    }
}

bool join_write(const places *parts, const json_t *header, const json_t *troubles,
                const char *folder, problem *why) {
    draft made;
    bool sound = draft_open(&made, folder, header, why);
    for (size_t i = 0; sound && i < parts->count; i++) {
        sound = add_part(&made, parts->items[i].path, why);
    }
    add_unless_present(made.troubles, troubles, same_text);
    made.code =
        outcome_worse(made.code, json_array_size(troubles) > 0 ? OUTCOME_COULD_NOT : OUTCOME_HELD);
    add_health(&made, header);
    json_t *footer = json_pack("{ss sf si sO}", "type", "footer", "seconds", made.seconds, "exit",
                               (int)made.code, "troubles", made.troubles);
    sound = sound && record_append(made.file, made.path, footer, why);
    json_decref(footer);
    return draft_close(&made, sound, why);
}

bool join_copy(const char *source, const char *folder, problem *why) {
    record_reader reader;
    draft made = {0};
    bool sound = record_open(&reader, source, why) &&
                 draft_open(&made, folder, reader.header, why) &&
                 add_results(&made, &reader, why) &&
                 (reader.footer == NULL || record_append(made.file, made.path, reader.footer, why));
    record_close(&reader);
    return draft_close(&made, sound, why);
}
