#include "reports/gates/compare/load.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/gates/compare/foreign.h"
#include "reports/record/environment.h"
#include "reports/record/record.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_once(snapshot *run, record_reader *reader, bool spans) {
    char *name = result_title(reader->result.id, &reader->result, spans);
    reader->sound = snapshot_find(run, name) == NULL ||
                    problem_set(reader->why, "%s:%zu: a second result for %s", reader->path,
                                reader->line_number, name);
    snapshot_add_result(run, name, &reader->result);
    free(name);
}

static void take_ending(snapshot *run, const record_reader *reader, int device) {
    run->troubles = json_incref(json_object_get(reader->footer, "troubles"));
    run->regressions = json_incref(json_object_get(reader->footer, "regressions"));
    run->complete = record_is_complete(reader);
    run->ended = (outcome)field_integer(reader->footer, "exit");
    run->facts = environment_facts(reader->header, device);
}

static bool load_record(snapshot *run, const char *place, problem *why) {
    record_reader reader;
    record_open(&reader, place, why);
    bool spans = record_spans_devices(reader.header);
    snapshot_start(run, place, reader.header);
    while (record_next(&reader) != NULL) {
        add_once(run, &reader, spans);
    }
    record_require_complete(&reader);
    take_ending(run, &reader, EVERY_DEVICE);
    return record_close(&reader);
}

static snapshot *run_on(device_runs *loaded, json_int_t index) {
    for (size_t i = 0; i < loaded->count; i++) {
        if (field_integer(loaded->runs[i].device, "index") == index) {
            return &loaded->runs[i];
        }
    }
    return NULL;
}

static void start_devices(device_runs *loaded, const char *place, const json_t *header) {
    const json_t *targets = json_object_get(header, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *device = json_object_get(json_array_get(targets, i), "device");
        snapshot *run = run_on(loaded, field_integer(device, "index"));
        if (run == NULL) {
            loaded->runs = memory_grow(loaded->runs, loaded->count, sizeof *run);
            run = &loaded->runs[loaded->count++];
            snapshot_start(run, place, header);
        }
        run->device = field_text(run->device, "uuid") != NULL ? run->device : device;
    }
}

bool device_runs_load(device_runs *loaded, const char *place, problem *why) {
    record_reader reader;
    record_open(&reader, place, why);
    start_devices(loaded, place, reader.header);
    while (record_next(&reader) != NULL) {
        snapshot *run = run_on(loaded, reader.result.device);
        if (run != NULL) {
            add_once(run, &reader, false);
        } else {
            reader.sound = problem_set(why, "%s:%zu: the header does not list this result's device",
                                       reader.path, reader.line_number);
        }
    }
    for (size_t i = 0; i < loaded->count; i++) {
        take_ending(&loaded->runs[i], &reader, (int)field_integer(loaded->runs[i].device, "index"));
    }
    reader.sound =
        reader.sound &&
        (loaded->count > 0 || problem_set(why, "%s:1: the header lists no target", reader.path));
    return record_close(&reader);
}

void device_runs_free(device_runs *loaded) {
    for (size_t i = 0; i < loaded->count; i++) {
        snapshot_free(&loaded->runs[i]);
    }
    free(loaded->runs);
    *loaded = (device_runs){0};
}

/* A pipe can be read only once, so it is told by its name alone. */
static bool holds_record(const char *place) {
    struct stat about;
    bool exists = stat(place, &about) == 0;
    if (text_ends_with(place, ".jsonl") || (exists && S_ISDIR(about.st_mode))) {
        return true;
    }
    FILE *file = exists && S_ISREG(about.st_mode) ? fopen(place, "re") : NULL;
    if (file == NULL) {
        return false;
    }
    char start[256] = "";
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    return strstr(start, "\"" RECORD_FORMAT "\"") != NULL;
}

bool snapshot_load(snapshot *run, const char *place, problem *why) {
    if (holds_record(place)) {
        return load_record(run, place, why);
    }
    snapshot_start(run, place, NULL);
    bool read = foreign_read(run, place, why);
    run->facts = environment_facts(run->header, EVERY_DEVICE);
    return read;
}
