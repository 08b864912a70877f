#include "reports/gates/compare/foreign.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/gates/compare/json_rows.h"
#include "reports/gates/compare/summaries.h"
#include "reports/record/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What is known of a case beside its snapshot_case, at the same position. */
typedef struct foreign_case {
    double mean; /* these three come from aggregate rows */
    double deviation;
    double repetitions;
    double device;
    json_t *processes; /* those of assay's that were seen, as keys */
} foreign_case;

typedef struct foreign_file {
    snapshot *run;
    foreign_case *extras;
    const summary_format *format; /* by the first row; NULL for Google Benchmark's */
    bool has_rows;
} foreign_file;

static bool unit_of(const json_t *row, double *seconds, problem *why) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
    const char *name = field_text_or(row, "time_unit", "ns");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_equal(name, units[i].name)) {
            *seconds = units[i].seconds;
            return true;
        }
    }
    return text_unknown(why, "time_unit", name, "ns us ms s");
}

/* Which aggregate the row is, or NULL. Old versions say so only at the end of the name. */
static const char *aggregate_of(const json_t *row, const char *name) {
    static const char *const endings[] = {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"};
    const char *type = field_text(row, "run_type");
    const char *stated = field_text(row, "aggregate_name");
    if (stated != NULL || text_equal(type, "iteration")) {
        return text_equal(type, "iteration") ? NULL : stated;
    }
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (text_ends_with(name, endings[i])) {
            return endings[i] + 1;
        }
    }
    return text_equal(type, "aggregate") ? "other" : NULL;
}

static size_t position_of(foreign_file *state, const char *name) {
    const snapshot_case *found = snapshot_find(state->run, name);
    if (found != NULL) {
        return (size_t)(found - state->run->cases);
    }
    size_t position = state->run->count;
    state->extras = memory_grow(state->extras, position, sizeof *state->extras);
    state->extras[position] = (foreign_case){.mean = NAN, .deviation = NAN};
    snapshot_add(state->run, name);
    return position;
}

static void take_aggregate(foreign_file *state, const json_t *row, const char *aggregate,
                           double unit) {
    if (!text_has_word("mean stddev", aggregate)) {
        return;
    }
    const char *name = field_text(row, "name");
    const char *ending = strrchr(name, '_');
    char *stem =
        text_format("%.*s", ending != NULL ? (int)(ending - name) : (int)strlen(name), name);
    size_t position = position_of(state, field_text_or(row, "run_name", stem));
    free(stem);
    foreign_case *extra = &state->extras[position];
    double seconds = field_number(row, "real_time") * unit;
    *(text_equal(aggregate, "mean") ? &extra->mean : &extra->deviation) = seconds;
    extra->repetitions = field_number(row, "repetitions");
}

/* assay writes several rows for each process, and each scales to the process's own time. */
static void take_process(snapshot_case *entry, foreign_case *extra, const json_t *row,
                         double unit) {
    char *process = text_format("%g", field_number(row, "assay_process"));
    extra->processes = extra->processes != NULL ? extra->processes : json_object();
    if (json_object_get(extra->processes, process) == NULL) {
        json_object_set_new(extra->processes, process, json_true());
        double seconds = field_number(row, "real_time") * field_number(row, "assay_process_scale");
        timings_add(&entry->timed,
                    (process_time){seconds * unit, field_number(row, "assay_control_seconds")});
    }
    free(process);
    entry->timed.warm = field_number(row, "assay_warm") > 0;
    entry->timed.held = field_number(row, "assay_held") > 0;
    extra->device = field_number(row, "assay_device");
}

static bool take_repetition(foreign_file *state, const json_t *row, double unit, problem *why) {
    size_t position = position_of(state, field_text(row, "name"));
    snapshot_case *entry = &state->run->cases[position];
    double seconds = field_number(row, "real_time") * unit;
    if (field_flag(row, "error_occurred")) {
        result_mark(&entry->result, RESULT_FAIL, field_text(row, "error_message"));
    } else if (field_flag(row, "skipped")) {
        result_mark(&entry->result, RESULT_SKIP, field_text(row, "skip_message"));
    } else if (json_object_get(row, "real_time") == NULL) {
        return problem_set(why, "the benchmark '%s' has no real_time", entry->name);
    } else if (!(seconds > 0 && isfinite(seconds))) {
        result_mark(&entry->result, RESULT_ERROR, "its real_time is not a positive number");
    } else if (field_number(row, "assay_process_scale") > 0) {
        take_process(entry, &state->extras[position], row, unit);
    } else {
        timings_add(&entry->timed, (process_time){seconds, NAN});
    }
    return true;
}

static bool take_row(void *context, const json_t *row, problem *why) {
    const char *name = field_text(row, "name");
    double unit = 0;
    if (name == NULL) {
        return problem_set(why, "a row of 'benchmarks' has no name");
    }
    foreign_file *state = context;
    const summary_format *format = summary_format_of(row);
    if (state->has_rows && format != state->format) {
        return problem_set(why,
                           "the benchmark '%.300s' is not in %s's format, as those before it are",
                           name, state->format != NULL ? state->format->name : "Google Benchmark");
    }
    state->has_rows = true;
    state->format = format;
    if (format != NULL) {
        return format->take_row(state->run, row, why);
    }
    if (!unit_of(row, &unit, why)) {
        return false;
    }
    const char *aggregate = aggregate_of(row, name);
    if (aggregate == NULL) {
        return take_repetition(context, row, unit, why);
    }
    take_aggregate(context, row, aggregate, unit);
    return true;
}

static void finish_case(const json_t *header, snapshot_case *entry, const foreign_case *extra) {
    if (entry->result.status == RESULT_PASS && !timings_exist(&entry->timed)) {
        if (extra->mean > 0 && isfinite(extra->mean)) {
            entry->timed.aggregate =
                log_normal_moments(extra->mean, extra->deviation, extra->repetitions);
        } else {
            result_mark(&entry->result, RESULT_ERROR, "it has no repetitions and no positive mean");
        }
    }
    if (entry->result.status != RESULT_PASS) {
        timings_free(&entry->timed);
    }
    bool indexed = extra->device >= 0 && extra->device < 1e6;
    entry->result.device = indexed ? (int)extra->device : 0;
    const json_t *target = record_target_of(header, &entry->result);
    entry->device = json_object_get(target, "device");
    entry->timed.on_host = text_equal(field_text(target, "memory"), "host");
}

static json_t *header_of(const json_t *context) {
    static const char *const passing[] = {"date", "load_avg", "assay_header"};
    json_t *header = json_loads(field_text_or(context, "assay_header", ""), 0, NULL);
    if (json_is_object(header)) {
        json_object_del(header, "format");
        return header;
    }
    json_decref(header);
    json_t *environment = json_deep_copy(context);
    for (size_t i = 0; i < COUNT_OF(passing); i++) {
        json_object_del(environment, passing[i]);
    }
    return json_pack("{ss* so*}", "started", field_text(context, "date"), "environment",
                     environment);
}

static bool check_members(const json_t *members, const char *path, problem *why) {
    double version = field_number(json_object_get(members, "context"), "json_schema_version");
    if (!json_is_array(json_object_get(members, "benchmarks"))) {
        return problem_set(why,
                           "%s: neither an assay record nor the JSON of Google Benchmark, nvbench "
                           "or pytest-benchmark: no 'benchmarks' array",
                           path);
    }
    if (version > BENCHMARK_SCHEMA_VERSION) {
        return problem_set(
            why,
            "%s: the file has schema version %g and this assay reads up to %d; use a newer assay",
            path, version, BENCHMARK_SCHEMA_VERSION);
    }
    return true;
}

bool foreign_read(snapshot *run, const char *path, problem *why) {
    foreign_file state = {.run = run};
    row_reader reader = {"benchmarks", take_row, &state, json_object()};
    bool read = json_rows_read(path, &reader, why) && check_members(reader.members, path, why);
    if (read && state.format != NULL) {
        read = state.format->finish(run, reader.members, why) || problem_prefix(why, "%s: ", path);
    } else {
        run->header = header_of(json_object_get(reader.members, "context"));
    }
    for (size_t i = 0; state.extras != NULL && i < run->count; i++) {
        finish_case(run->header, &run->cases[i], &state.extras[i]);
        json_decref(state.extras[i].processes);
    }
    free(state.extras);
    json_decref(reader.members);
    return read;
}
