#include "reports/render/html/page_data.h"

#include "core/fields.h"
#include "core/memory.h"
#include "reports/record/environment.h"
#include "reports/record/naming.h"
#include "reports/record/reading.h"
#include "reports/record/result.h"
#include "reports/record/throughput.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAP_CELLS = 256, PARTS_OF_A_FUNCTION = 4 /* target/family/op/dtype */ };

/* Without a "<", no text can close the script element or open a comment in it. */
static int add_escaped(const char *bytes, size_t count, void *built) {
    for (const char *mark; (mark = memchr(bytes, '<', count)) != NULL; bytes = mark + 1) {
        text_add_bytes(built, bytes, (size_t)(mark - bytes));
        text_add(built, "\\u003c");
        count -= (size_t)(mark - bytes) + 1;
    }
    text_add_bytes(built, bytes, count);
    return 0;
}

/* Takes the reference. */
static void add_value(page_data *data, const char *before, json_t *value, const char *after) {
    text_add_bytes(&data->members, before, strlen(before));
    json_dump_callback(value, add_escaped, &data->members, JSON_COMPACT | JSON_REAL_PRECISION(6));
    text_add_bytes(&data->members, after, strlen(after));
    json_decref(value);
}

static json_t *number_or_null(double value) {
    return isnan(value) ? json_null() : number_to_json(value);
}

static standing standing_of(const json_t *result) {
    result_status status = result_status_of(result);
    if (result_failed(result)) {
        return result_is_finding(result) ? STANDING_FAILED : STANDING_KNOWN;
    }
    return status == RESULT_PASS   ? STANDING_PASSED
           : status == RESULT_SKIP ? STANDING_SKIPPED
                                   : STANDING_ERROR;
}

static json_t *speed_of(const json_t *header, const json_t *result) {
    const json_t *timing = json_object_get(result, "timing");
    const json_t *device = json_object_get(record_target_of(header, result), "device");
    throughput rates = throughput_of(header, result);
    char *warnings = throughput_warnings(&rates);
    json_t *speed = json_pack("{sf so so so so so ss ss ss}", "seconds", rates.seconds, "spread",
                              number_or_null(rates.spread), "bytes",
                              number_or_null(field_number(timing, "bytes")), "rate",
                              number_or_null(rates.bytes_per_second), "items",
                              number_or_null(rates.items_per_second), "ceiling",
                              number_or_null(field_number(timing, "ceiling")), "cache",
                              field_text_or(timing, "cache", ""), "device",
                              field_text_or(device, "name", ""), "warnings", warnings);
    free(warnings);
    return speed;
}

/* [name, standing, ulp, details]: most cases pass, and need only the first two. */
static json_t *case_of(const json_t *header, const json_t *result, bool spans) {
    static const char *const kept[] = {"reason", "findings", "known", "fixed",
                                       "replay", "shrunk",   "output"};
    json_t *details = json_object();
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        json_object_set(details, kept[i], json_object_get(result, kept[i]));
    }
    if (result_failed(result)) {
        json_object_set(details, "status", json_object_get(result, "status"));
    }
    json_object_set(details, "worst",
                    json_object_get(json_object_get(result, "notes"), "worst_input"));
    if (result_status_of(result) == RESULT_PASS && json_object_get(result, "timing") != NULL) {
        json_object_set_new(details, "speed", speed_of(header, result));
    }
    char *name = result_title(field_text(result, "id"), result, spans);
    double ulp = field_number(json_object_get(result, "metrics"), "ulp");
    json_t *row = json_pack("[si]", name, (int)standing_of(result));
    if (!isnan(ulp) || json_object_size(details) > 0) {
        json_array_append_new(row, number_or_null(ulp));
        json_array_append(row, details);
    }
    json_decref(details);
    free(name);
    return row;
}

/* Keeps the worst of each cell for each function, or the maps would be most of the file. */
static void merge_map(json_t *maps, const json_t *result) {
    const json_t *cells = json_object_get(json_object_get(result, "metrics"), "error_map");
    if (json_array_size(cells) != MAP_CELLS) {
        return;
    }
    const char *id = field_text(result, "id");
    size_t length = 0;
    for (int parts = 0; id[length] != '\0'; length++) {
        if (id[length] == '/' && ++parts == PARTS_OF_A_FUNCTION) {
            break;
        }
    }
    json_t *merged = json_object_getn(maps, id, length);
    if (merged == NULL) {
        merged = json_array();
        json_object_setn_new(maps, id, length, merged);
    }
    for (size_t i = 0; i < MAP_CELLS; i++) {
        json_int_t tenths =
            (json_int_t)fmax(fmin(number_from_json(json_array_get(cells, i)), 1e9), -1);
        if (i == json_array_size(merged)) {
            json_array_append_new(merged, json_integer(tenths));
        } else if (tenths > json_integer_value(json_array_get(merged, i))) {
            json_integer_set(json_array_get(merged, i), tenths);
        }
    }
}

bool page_data_add_record(page_data *data, record_reader *reader, problem *why) {
    bool spans = record_spans_devices(reader->header);
    json_t *maps = json_object();
    json_t *result = NULL;
    bool read = true;
    text_add(&data->members, "\"cases\":[");
    while (record_each(reader, &result, &read, why)) {
        add_value(data, reader->results > 1 ? ",\n" : "\n", case_of(reader->header, result, spans),
                  "");
        merge_map(maps, result);
        data->counts[standing_of(result)]++;
    }
    add_value(data, "],\n\"maps\":", maps, ",\n");
    add_value(data, "\"facts\":", environment_facts(reader->header, EVERY_DEVICE), ",\n");
    return read;
}

static json_t *point_of(const history_series *series, const trend *found, size_t at) {
    const history_point *point = &series->points[at];
    return json_pack("[ss o o b s?]", point->label, point->started,
                     number_or_null(exp(point->times.mean)), number_or_null(found->marks[at].level),
                     found->marks[at].step,
                     history_driver_changed(series, at) ? point->driver : NULL);
}

/* A point is [label, started, seconds, level, starts a step, the driver if it is new]. */
static json_t *series_of(const history_series *series, const trend *found) {
    json_t *points = json_array();
    for (size_t i = 0; i < series->count; i++) {
        json_array_append_new(points, point_of(series, found, i));
    }
    return json_pack("{ss ss sb ss ss? ss? so sI sI so}", "name", series->name, "model",
                     series->model, "warm", series->warm, "trend", trend_name(found->verdict),
                     "remark", found->remark, "note", series->note, "change",
                     number_or_null(found->now / found->before - 1), "firstBad",
                     trend_is_slower(found) ? (json_int_t)found->first_bad : -1, "baseline",
                     (json_int_t)series->baseline, "points", points);
}

void page_data_add_history(page_data *data, const review *reviewed) {
    const char *before = "\n";
    text_add(&data->members, "\"history\":[");
    for (trend_verdict kind = 0; kind < TREND_VERDICT_COUNT; kind++) {
        for (size_t i = 0; i < reviewed->past->count; i++) {
            if (reviewed->trends[i].verdict == kind) {
                add_value(data, before, series_of(&reviewed->past->series[i], &reviewed->trends[i]),
                          "");
                before = ",\n";
            }
        }
    }
    text_add(&data->members, "],\n");
}
