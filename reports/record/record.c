#include "reports/record/record.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/result.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Sets `parsed` to NULL at the end, where a line cut short by a kill counts as absent. */
static bool read_line(record_reader *reader, json_t **parsed, problem *why) {
    ssize_t length = 0;
    *parsed = NULL;
    do {
        length = getline(&reader->line, &reader->capacity, reader->file);
        reader->line_number++;
    } while (length > 0 && strspn(reader->line, " \r\n") == (size_t)length);
    if (length < 0) {
        return !ferror(reader->file) || problem_set(why, "%s: %s", reader->path, strerror(errno));
    }
    size_t mark = text_starts_with(reader->line, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t error;
    *parsed = json_loadb(reader->line + mark, (size_t)length - mark, 0, &error);
    if (*parsed != NULL || reader->line[length - 1] != '\n') {
        return true;
    }
    return problem_set(why, "%s:%zu: not a line of an assay record: %s", reader->path,
                       reader->line_number, error.text);
}

bool record_open(record_reader *reader, const char *place, problem *why) {
    struct stat about;
    bool folder = stat(place, &about) == 0 && S_ISDIR(about.st_mode);
    *reader =
        (record_reader){.path = folder ? text_format("%s/" RECORD_FILE, place) : text_copy(place)};
    reader->file = fopen(reader->path, "re");
    if (reader->file == NULL) {
        return problem_set(why, "%s: %s", reader->path, strerror(errno));
    }
    if (!read_line(reader, &reader->header, why)) {
        return false;
    }
    if (reader->header == NULL) {
        return problem_set(why, "%s:1: the record is empty or cut off in its header", reader->path);
    }
    json_int_t version = field_integer(reader->header, "version");
    if (!text_equal(field_text(reader->header, "format"), RECORD_FORMAT) || version < 1) {
        return problem_set(why, "%s:1: not an assay record", reader->path);
    }
    if (version > RECORD_VERSION) {
        return problem_set(
            why,
            "%s:1: the record has format version %lld and this assay reads up to %d; "
            "use a newer assay",
            reader->path, (long long)version, RECORD_VERSION);
    }
    reader->whole_bytes = ftell(reader->file);
    return true;
}

static bool timing_is_valid(const json_t *timing) {
    const json_t *rounds = json_object_get(timing, "rounds");
    bool valid = json_array_size(rounds) > 0;
    for (size_t i = 0; valid && i < json_array_size(rounds); i++) {
        const json_t *samples = json_object_get(json_array_get(rounds, i), "samples");
        valid = json_array_size(samples) > 0;
        for (size_t j = 0; valid && j < json_array_size(samples); j++) {
            double seconds = number_from_json(json_array_get(samples, j));
            valid = isfinite(seconds) && seconds > 0;
        }
    }
    return valid;
}

static const char *flaw_of(const json_t *result) {
    const json_t *timing = json_object_get(result, "timing");
    if (field_text(result, "id") == NULL) {
        return "no id";
    }
    if (result_status_of(result) == RESULT_STATUS_COUNT) {
        return "no valid status";
    }
    return timing != NULL && !timing_is_valid(timing) ? "timing without positive samples" : NULL;
}

bool record_next(record_reader *reader, json_t **result, problem *why) {
    while (read_line(reader, result, why)) {
        if (*result == NULL) {
            return true;
        }
        const char *type = field_text(*result, "type");
        const char *flaw = text_equal(type, "result")   ? flaw_of(*result)
                           : text_equal(type, "header") ? "a second header"
                                                        : NULL;
        if (text_equal(type, "result") && flaw == NULL) {
            reader->results++;
            reader->whole_bytes = ftell(reader->file);
            return true;
        }
        if (text_equal(type, "footer")) {
            json_decref(reader->footer);
            reader->footer = json_incref(*result);
        }
        json_decref(*result);
        *result = NULL;
        if (flaw != NULL) {
            return problem_set(why, "%s:%zu: the line has %s", reader->path, reader->line_number,
                               flaw);
        }
    }
    return false;
}

bool record_is_complete(const record_reader *reader) {
    return reader->footer != NULL &&
           (json_int_t)reader->results == field_integer(reader->header, "planned");
}

json_t *record_troubles(const record_reader *reader, const score *counted) {
    json_t *troubles = json_array();
    json_array_extend(troubles, json_object_get(reader->footer, "troubles"));
    if (json_array_size(troubles) == 0) {
        score_add_troubles(counted, (size_t)field_integer(reader->header, "planned"), troubles);
    }
    return troubles;
}

void record_close(record_reader *reader) {
    if (reader->file != NULL) {
        fclose(reader->file);
    }
    json_decref(reader->header);
    json_decref(reader->footer);
    free(reader->path);
    free(reader->line);
    *reader = (record_reader){0};
}

const json_t *record_target_of(const json_t *header, const json_t *result) {
    const char *id = field_text_or(result, "id", "");
    const json_t *targets = json_object_get(header, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        const char *label = field_text_or(target, "label", "");
        if (text_starts_with(id, label) && id[strlen(label)] == '/' &&
            field_integer(json_object_get(target, "device"), "index") ==
                field_integer(result, "device")) {
            return target;
        }
    }
    return NULL;
}

bool record_append(FILE *file, const char *path, const json_t *line, problem *why) {
    /* Fifteen digits keep timings short; exact values travel as text. */
    bool written = json_dumpf(line, file, JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0 &&
                   fputc('\n', file) != EOF && fflush(file) == 0;
    return written || problem_environment(why, "cannot write %s: %s", path, strerror(errno));
}
