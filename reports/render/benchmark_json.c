#include "reports/render/benchmark_json.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/gates/compare/foreign.h"
#include "reports/record/record.h"
#include "reports/record/timings.h"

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

static void set_if_positive(json_t *row, const char *name, double value) {
    if (value > 0 && isfinite(value)) {
        field_set_number(row, name, value);
    }
}

/* A round is cut into as many rows as it takes. */
static void add_round(json_t *rows, const json_t *shared, const case_timing *timing, size_t index) {
    const timed_round *round = &timing->rounds[index];
    size_t parts = (LEAST_ROWS + timing->round_count - 1) / timing->round_count;
    for (size_t i = 0; i < parts; i++) {
        size_t first = i * round->count / parts;
        timed_round part = {round->samples + first,
                            .count = (i + 1) * round->count / parts - first};
        if (part.count == 0) {
            continue;
        }
        json_t *row = json_deep_copy(shared);
        double seconds = round_seconds(&part);
        field_set_integer(row, "iterations", (json_int_t)part.count);
        field_set_number(row, "real_time", seconds * 1e9);
        field_set_number(row, "cpu_time", seconds * 1e9);
        field_set_text(row, "time_unit", "ns");
        set_if_positive(row, "bytes_per_second", timing->bytes / seconds);
        set_if_positive(row, "items_per_second", timing->items / seconds);
        field_set_integer(row, "above_ceiling", timing->bytes / seconds > timing->ceiling);
        field_set_integer(row, "assay_process", (json_int_t)index);
        field_set_number(row, "assay_process_scale", round_seconds(round) / seconds);
        set_if_positive(row, "assay_control_seconds", round->control);
        json_array_append_new(rows, row);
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

static json_t *rows_of(const json_t *header, const case_result *result, bool spans, size_t family) {
    const case_timing *timing = &result->timing;
    throughput rates = throughput_of(header, result);
    char *name = result_title(result->id, result, spans);
    json_t *shared = json_pack(
        "{ss sI si ss ss si ss* si si si}", "name", name, "family_index", (json_int_t)family,
        "per_family_instance_index", 0, "run_name", name, "run_type", "iteration", "threads", 1,
        "label", rates.warnings[0] != '\0' ? rates.warnings : NULL, "assay_warm", timing->warm,
        "assay_held", timing->held, "assay_device", result->device);
    json_t *rows = json_array();
    for (size_t i = 0; i < timing->round_count; i++) {
        add_round(rows, shared, timing, i);
    }
    lead_with_nearest(rows, rates.seconds * 1e9);
    json_decref(shared);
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

void benchmark_json_write(record_reader *reader, FILE *out) {
    json_t *context = context_of(reader->header);
    fputs("{\"context\": ", out);
    json_dumpf(context, out, dump_flags);
    json_decref(context);
    fputs(",\n\"benchmarks\": [", out);
    bool spans = record_spans_devices(reader->header);
    for (size_t written = 0; record_next(reader) != NULL;) {
        if (result_is_timed(&reader->result)) {
            json_t *rows = rows_of(reader->header, &reader->result, spans, written);
            write_rows(rows, written++ == 0, out);
            json_decref(rows);
        }
    }
    fputs("\n]}\n", out);
}
