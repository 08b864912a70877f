#include "reports/render/benchmark_json.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/naming.h"
#include "reports/record/reading.h"
#include "reports/record/result.h"
#include "reports/record/throughput.h"

#include <math.h>
#include <stdlib.h>

/* compare.py trusts its U test from this many rows a name. */
enum { LEAST_ROWS = 9 };

static const size_t dump_flags = JSON_COMPACT | JSON_REAL_PRECISION(15);

static json_t *context_of(const json_t *header) {
    const json_t *environment = json_object_get(header, "environment");
    /* Bencher refuses a context without `caches`. A custom member must be a string. */
    char *described = json_dumps(header, dump_flags);
    json_t *context = json_pack(
        "{ss ss ss sI si sb s[] s[] ss si ss}", "date", field_text_or(header, "started", ""),
        "host_name", field_text_or(environment, "host", ""), "executable", "assay", "num_cpus",
        field_integer(environment, "cores"), "mhz_per_cpu", 0, "cpu_scaling_enabled", false,
        "caches", "load_avg", "library_build_type", "release", "json_schema_version",
        BENCHMARK_SCHEMA_VERSION, "assay_header", described);
    free(described);
    return context;
}

/* Samples `part` of `parts` of a round, as a round of their own. */
static json_t *part_of_round(const json_t *round, size_t part, size_t parts) {
    const json_t *samples = json_object_get(round, "samples");
    size_t count = json_array_size(samples);
    json_t *chosen = json_array();
    for (size_t i = part * count / parts; i < (part + 1) * count / parts; i++) {
        json_array_append(chosen, json_array_get(samples, i));
    }
    return json_pack("{so}", "samples", chosen);
}

static void set_if_positive(json_t *row, const char *name, double value) {
    if (value > 0 && isfinite(value)) {
        field_set_number(row, name, value);
    }
}

static void add_measures(json_t *row, const json_t *timing, const json_t *part) {
    double seconds = round_seconds(part);
    field_set_integer(row, "iterations",
                      (json_int_t)json_array_size(json_object_get(part, "samples")));
    field_set_number(row, "real_time", seconds * 1e9);
    field_set_number(row, "cpu_time", seconds * 1e9);
    field_set_text(row, "time_unit", "ns");
    set_if_positive(row, "bytes_per_second", field_number(timing, "bytes") / seconds);
    set_if_positive(row, "items_per_second", field_number(timing, "items") / seconds);
    field_set_integer(row, "above_ceiling",
                      field_number(row, "bytes_per_second") > field_number(timing, "ceiling"));
}

static void add_round(json_t *rows, const json_t *shared, const json_t *timing, size_t index) {
    const json_t *rounds = json_object_get(timing, "rounds");
    const json_t *round = json_array_get(rounds, index);
    size_t parts = (LEAST_ROWS + json_array_size(rounds) - 1) / json_array_size(rounds);
    for (size_t i = 0; i < parts; i++) {
        json_t *part = part_of_round(round, i, parts);
        if (json_array_size(json_object_get(part, "samples")) > 0) {
            json_t *row = json_deep_copy(shared);
            add_measures(row, timing, part);
            field_set_integer(row, "assay_process", (json_int_t)index);
            field_set_number(row, "assay_process_scale",
                             round_seconds(round) / round_seconds(part));
            set_if_positive(row, "assay_control_seconds", field_number(round, "control"));
            json_array_append_new(rows, row);
        }
        json_decref(part);
    }
}

/* github-action-benchmark reads only the first row of a name, so that one is the most typical. */
static void lead_with_nearest(json_t *rows, double nanoseconds) {
    size_t nearest = 0;
    for (size_t i = 1; i < json_array_size(rows); i++) {
        if (fabs(field_number(json_array_get(rows, i), "real_time") - nanoseconds) <
            fabs(field_number(json_array_get(rows, nearest), "real_time") - nanoseconds)) {
            nearest = i;
        }
    }
    json_array_insert(rows, 0, json_array_get(rows, nearest));
    json_array_remove(rows, nearest + 1);
}

static json_t *rows_of(const json_t *header, const json_t *result, bool spans, size_t family) {
    const json_t *timing = json_object_get(result, "timing");
    throughput rates = throughput_of(header, result);
    char *name = result_title(field_text(result, "id"), result, spans);
    char *warnings = throughput_warnings(&rates);
    json_t *shared =
        json_pack("{ss sI si ss ss si ss* si si sI}", "name", name, "family_index",
                  (json_int_t)family, "per_family_instance_index", 0, "run_name", name, "run_type",
                  "iteration", "threads", 1, "label", warnings[0] != '\0' ? warnings : NULL,
                  "assay_warm", (int)text_equal(field_text(timing, "cache"), "warm"), "assay_held",
                  (int)field_flag(timing, "held"), "assay_device", field_integer(result, "device"));
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(timing, "rounds")); i++) {
        add_round(rows, shared, timing, i);
    }
    lead_with_nearest(rows, rates.seconds * 1e9);
    json_decref(shared);
    free(warnings);
    free(name);
    return rows;
}

static void write_rows(const json_t *rows, bool first_case, FILE *out) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        field_set_integer(row, "repetitions", (json_int_t)json_array_size(rows));
        field_set_integer(row, "repetition_index", (json_int_t)i);
        fputs(first_case && i == 0 ? "\n" : ",\n", out);
        json_dumpf(row, out, dump_flags);
    }
}

static bool write_cases(record_reader *reader, FILE *out, problem *why) {
    bool spans = record_spans_devices(reader->header);
    size_t written = 0;
    json_t *result = NULL;
    bool read = true;
    while (record_each(reader, &result, &read, why)) {
        if (result_status_of(result) == RESULT_PASS && json_object_get(result, "timing") != NULL) {
            json_t *rows = rows_of(reader->header, result, spans, written);
            write_rows(rows, written++ == 0, out);
            json_decref(rows);
        }
    }
    return read;
}

bool benchmark_json_write(const char *record_path, FILE *out, problem *why) {
    record_reader reader;
    bool read = record_open(&reader, record_path, why);
    if (read) {
        json_t *context = context_of(reader.header);
        fputs("{\"context\": ", out);
        json_dumpf(context, out, dump_flags);
        json_decref(context);
        fputs(",\n\"benchmarks\": [", out);
        read = write_cases(&reader, out, why);
        fputs("\n]}\n", out);
    }
    record_close(&reader);
    return read;
}
