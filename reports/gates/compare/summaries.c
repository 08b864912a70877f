#include "reports/gates/compare/summaries.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>

enum { NVBENCH_VERSION = 1 };

/* Samples of one process share its allocations and clocks. Counting thousands of them would make
 * any drift between two runs look certain. */
static const double samples_counted = 10;

/* Of a normal distribution, in standard deviations. */
static const double interquartile_range = 1.349;

moments log_normal_moments(double mean, double deviation, double count) {
    double variance = log1p(pow(deviation / mean, 2));
    if (!isfinite(variance) || !(count >= 2 && count < 1e9)) {
        return (moments){.count = 1, .mean = log(mean)};
    }
    return (moments){.count = (size_t)count,
                     .mean = log(mean) - variance / 2,
                     .squares = variance * (count - 1)};
}

/* Neither tool demands that names differ. */
static snapshot_case *add_case(snapshot *run, const char *name, problem *why) {
    if (snapshot_find(run, name) != NULL) {
        problem_set(why, "two benchmarks are called '%.300s'; give each its own name", name);
        return NULL;
    }
    return snapshot_add(run, name);
}

/* The case's time stays the one that its tool prints. */
static void set_time(snapshot_case *entry, double seconds, double deviation, double samples) {
    if (seconds > 0 && isfinite(seconds)) {
        entry->timed.aggregate = log_normal_moments(
            seconds, deviation, samples > samples_counted ? samples_counted : samples);
        entry->timed.aggregate.mean = log(seconds);
    } else {
        result_mark(&entry->result, RESULT_ERROR, "it has no positive time");
    }
}

static const json_t *find_item(const json_t *list, const char *member, const char *value) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (text_equal(field_text(json_array_get(list, i), member), value)) {
            return json_array_get(list, i);
        }
    }
    return NULL;
}

/* nvbench writes its numbers as strings. NaN if the state lacks this one. */
static double nvbench_figure(const json_t *state, const char *start, const char *end) {
    char *tag = text_format("%s/%s", start, end);
    const json_t *summary = find_item(json_object_get(state, "summaries"), "tag", tag);
    const json_t *value =
        json_object_get(find_item(json_object_get(summary, "data"), "name", "value"), "value");
    free(tag);
    if (!json_is_string(value)) {
        return number_from_json(value);
    }
    char *rest = NULL;
    double figure = strtod(json_string_value(value), &rest);
    return *rest == '\0' ? figure : NAN;
}

static void time_nvbench_state(snapshot_case *entry, const json_t *state) {
    static const struct {
        const char *measure;
        const char *time;
    } measures[] = {{"nv/cold", "nv/cold/time/gpu"},
                    {"nv/batch", "nv/batch/time/gpu"},
                    {"nv/cpu_only", "nv/cpu_only/time/cpu"}};
    size_t used = 0;
    while (used + 1 < COUNT_OF(measures) &&
           isnan(nvbench_figure(state, measures[used].time, "mean"))) {
        used++;
    }
    double mean = nvbench_figure(state, measures[used].time, "mean");
    set_time(entry, mean, mean * nvbench_figure(state, measures[used].time, "stdev/relative"),
             nvbench_figure(state, measures[used].measure, "sample_size"));
    entry->timed.warm = text_equal(measures[used].measure, "nv/batch");
    entry->timed.on_host = text_equal(measures[used].measure, "nv/cpu_only");
}

static bool take_nvbench_row(snapshot *run, const json_t *row, problem *why) {
    const json_t *states = json_object_get(row, "states");
    for (size_t i = 0; i < json_array_size(states); i++) {
        const json_t *state = json_array_get(states, i);
        const char *axes = field_text(state, "name");
        if (axes == NULL) {
            return problem_set(why,
                               "a state of '%.300s' has no name, as in nvbench's files before "
                               "version 1",
                               field_text(row, "name"));
        }
        char *name = text_format(axes[0] != '\0' ? "%s [%s]" : "%s", field_text(row, "name"), axes);
        snapshot_case *entry = add_case(run, name, why);
        free(name);
        if (entry == NULL) {
            return false;
        }
        double device = field_number(state, "device");
        entry->result.device = device >= 0 && device < 1e6 ? (int)device : 0;
        /* That is how it records an exception. */
        const char *reason = field_text_or(state, "skip_reason", "");
        if (field_flag(state, "is_skipped")) {
            result_mark(&entry->result,
                        text_starts_with(reason, "Unexpected error") ? RESULT_FAIL : RESULT_SKIP,
                        reason);
        } else {
            time_nvbench_state(entry, state);
        }
    }
    return true;
}

static bool finish_nvbench(snapshot *run, const json_t *members, problem *why) {
    const json_t *versions = json_object_get(json_object_get(members, "meta"), "version");
    double version = field_number(json_object_get(versions, "json"), "major");
    json_t *devices = json_object_get(members, "devices");
    json_t *environment = json_object();
    field_set_text(environment, "nvbench",
                   field_text(json_object_get(versions, "nvbench"), "string"));
    run->header = json_pack("{so sO*}", "environment", environment, "devices", devices);
    for (size_t i = 0; i < run->count; i++) {
        snapshot_case *entry = &run->cases[i];
        for (size_t j = 0; !entry->timed.on_host && j < json_array_size(devices); j++) {
            if (field_number(json_array_get(devices, j), "id") == entry->result.device) {
                entry->device = json_array_get(devices, j);
            }
        }
        if (field_text(environment, "device") == NULL) {
            field_set_text(environment, "device", field_text(entry->device, "name"));
        }
    }
    return !(version > NVBENCH_VERSION) ||
           problem_set(why,
                       "the file has version %g of nvbench's format and this assay reads up to %d; "
                       "use a newer assay",
                       version, NVBENCH_VERSION);
}

/* A few rounds that the collector or the scheduler interrupted would rule a mean and a deviation.
 */
static bool take_pytest_row(snapshot *run, const json_t *row, problem *why) {
    const json_t *figures = json_object_get(row, "stats");
    snapshot_case *entry =
        add_case(run, field_text_or(row, "fullname", field_text(row, "name")), why);
    if (entry == NULL) {
        return false;
    }
    bool robust = json_object_get(figures, "median") != NULL;
    double range = field_number(figures, "iqr");
    set_time(entry, field_number(figures, robust ? "median" : "mean"),
             isnan(range) ? field_number(figures, "stddev") : range / interquartile_range,
             field_number(figures, "rounds"));
    entry->timed.on_host = true;
    return true;
}

static bool finish_pytest(snapshot *run, const json_t *members, problem *why) {
    (void)why;
    const json_t *machine = json_object_get(members, "machine_info");
    const char *processor = field_text(json_object_get(machine, "cpu"), "brand_raw");
    json_t *environment = json_object();
    field_set_text(environment, "host", field_text(machine, "node"));
    field_set_text(environment, "cpu", processor);
    field_set_text(environment, "python", field_text(machine, "python_version"));
    field_set_text(environment, "pytest-benchmark", field_text(members, "version"));
    json_t *name = json_sprintf("%s%s%s", field_text_or(machine, "node", "unknown"),
                                processor != NULL ? ", " : "", processor != NULL ? processor : "");
    run->header = json_pack("{ss* so s{so}}", "started", field_text(members, "datetime"),
                            "environment", environment, "device", "name", name);
    for (size_t i = 0; i < run->count; i++) {
        run->cases[i].device = json_object_get(run->header, "device");
    }
    return true;
}

const summary_format *summary_format_of(const json_t *row) {
    static const summary_format formats[] = {
        {"nvbench", "states", take_nvbench_row, finish_nvbench},
        {"pytest-benchmark", "stats", take_pytest_row, finish_pytest},
    };
    /* A program that uses Google Benchmark may have a counter of either name, which is a number. */
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const json_t *mark = json_object_get(row, formats[i].mark);
        if (mark != NULL && json_object_get(row, "real_time") == NULL && !json_is_number(mark)) {
            return &formats[i];
        }
    }
    return NULL;
}
