#include "reports/compare/load.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/compare/foreign.h"
#include "reports/environment.h"
#include "reports/naming.h"
#include "reports/record.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool add_results(snapshot *run, record_reader *reader, int device, problem *why) {
    bool spans = device == EVERY_DEVICE && record_spans_devices(reader->header);
    json_t *result = NULL;
    bool read = true;
    while (read && (read = record_next(reader, &result, why)) && result != NULL) {
        if (device == EVERY_DEVICE || field_integer(result, "device") == device) {
            char *name = result_title(field_text(result, "id"), result, spans);
            read = snapshot_find(run, name) == NULL ||
                   problem_set(why, "%s:%zu: a second result for %s", reader->path,
                               reader->line_number, name);
            snapshot_add_result(run, name, result);
            free(name);
        }
        json_decref(result);
    }
    return read;
}

static bool check_complete(const record_reader *reader, problem *why) {
    return record_is_complete(reader) ||
           problem_set(why,
                       "%s: the record is truncated or its run did not finish: it has %zu of %lld "
                       "results%s; run it again, or finish it with --resume",
                       reader->path, reader->results,
                       (long long)field_integer(reader->header, "planned"),
                       reader->footer == NULL ? " and no footer" : "");
}

bool snapshot_load_device(snapshot *run, const char *place, int device, problem *why) {
    record_reader reader;
    bool read = record_open(&reader, place, why);
    snapshot_start(run, place, reader.header);
    read = read && add_results(run, &reader, device, why) && check_complete(&reader, why);
    run->troubles = json_incref(json_object_get(reader.footer, "troubles"));
    run->facts = environment_facts(reader.header, device);
    record_close(&reader);
    return read;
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
        return snapshot_load_device(run, place, EVERY_DEVICE, why);
    }
    snapshot_start(run, place, NULL);
    bool read = foreign_read(run, place, why);
    run->facts = environment_facts(run->header, EVERY_DEVICE);
    return read;
}
