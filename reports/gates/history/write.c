#include "core/digest.h"
#include "core/fields.h"
#include "core/text.h"
#include "reports/gates/history/database.h"
#include "reports/gates/history/history.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define UNKNOWN_MODEL "unknown"

typedef struct writer {
    database file;
    sqlite3_stmt *add_run;
    sqlite3_stmt *add_series;
    sqlite3_stmt *add_point;
    sqlite3_stmt *add_metric;
    sqlite3_stmt *add_gap;
    sqlite3_stmt *describe_run;
} writer;

/* A run is its id and its times, so its record and its benchmark.json are one run, and a file with
 * no id still has an identity. Sets `timed` to the number of cases with times. */
static uint64_t identity_of(const snapshot *run, size_t *timed) {
    uint64_t digest = digest_text(digest_text(0, field_text_or(run->header, "run", "")),
                                  field_text_or(run->header, "started", ""));
    *timed = 0;
    for (size_t i = 0; i < run->count; i++) {
        const snapshot_case *entry = &run->cases[i];
        if (timings_exist(&entry->timed)) {
            char level[32];
            snprintf(level, sizeof level, "%.7f",
                     timings_quiet_sample(&entry->timed, NAN).times.mean);
            digest = digest_text(digest_text(digest, entry->name), level);
            ++*timed;
        }
    }
    return digest;
}

/* What a Google Benchmark file's context says of its machine, or NULL; for the caller to free. The
 * clock rate is left out, as it changes with the load. */
static char *machine_of(const json_t *header) {
    const json_t *context = json_object_get(header, "environment");
    const json_t *caches = json_object_get(context, "caches");
    const char *host = field_text_or(context, "host_name", "");
    text name = {0};
    if (host[0] != '\0') {
        text_add(&name, "%s", host);
    }
    if (field_number(context, "num_cpus") > 0) {
        text_add(&name, "%s%g CPUs", name.length > 0 ? ", " : "",
                 field_number(context, "num_cpus"));
    }
    for (size_t i = 0; i < json_array_size(caches); i++) {
        text_add(&name, "%s%g",
                 i > 0             ? "/"
                 : name.length > 0 ? ", caches of "
                                   : "caches of ",
                 field_number(json_array_get(caches, i), "size") / 1024);
        text_add(&name, "%s", i + 1 == json_array_size(caches) ? " KiB" : "");
    }
    return name.data;
}

/* Release 0.1.0 filed every such machine as unknown. The first to be named continues those series,
 * so that a slowdown at that very run is still seen. */
static void meet_machine(writer *state, const char *machine, text *remarks) {
    database *file = &state->file;
    sqlite3_stmt *met = database_prepare(file, "SELECT max(model = ?) - 1 FROM series");
    database_bind_text(met, 1, machine);
    if (database_integer(file, met) == 0) {
        return;
    }
    sqlite3_stmt *adopt = database_prepare(
        file, "UPDATE series SET model = ? WHERE model = '" UNKNOWN_MODEL "' RETURNING id");
    database_bind_text(adopt, 1, machine);
    text_add(remarks,
             database_integer(file, adopt) != 0
                 ? "the runs on '" UNKNOWN_MODEL "' are now taken to be on this machine, '%s'\n"
                 : "'%s' is a new machine, whose times are kept apart; to treat machines as one, "
                   "give them the same --model\n",
             machine);
}

static void remark_on_date(writer *state, sqlite3_int64 run, text *remarks) {
    sqlite3_stmt *row = database_prepare(
        &state->file,
        "SELECT started, julianday(started) > julianday('now'), EXISTS (SELECT 1 FROM runs other"
        "  WHERE other.started > runs.started AND julianday(other.started) <= julianday('now'))"
        "  FROM runs WHERE id = ?");
    sqlite3_bind_int64(row, 1, run);
    while (database_step(&state->file, row)) {
        if (sqlite3_column_int(row, 1) != 0 || sqlite3_column_int(row, 2) != 0) {
            text_add(remarks, "its start, %s, is %s\n", (const char *)sqlite3_column_text(row, 0),
                     sqlite3_column_int(row, 1) != 0
                         ? "yet to come, so it goes after the runs that are stored"
                         : "before that of a run which is already stored");
        }
    }
}

static void add_gap(writer *state, sqlite3_int64 run, const char *model,
                    const snapshot_case *entry) {
    sqlite3_bind_int64(state->add_gap, 1, run);
    database_bind_text(state->add_gap, 2, entry->result.reason != NULL ? entry->result.reason : "");
    database_bind_text(state->add_gap, 3, model);
    database_bind_text(state->add_gap, 4, entry->name);
    database_integer(&state->file, state->add_gap);
}

static void add_case(writer *state, sqlite3_int64 run, const char *model,
                     const snapshot_case *entry) {
    database_bind_text(state->add_series, 1, model);
    database_bind_text(state->add_series, 2, entry->name);
    sqlite3_bind_int(state->add_series, 3, entry->timed.warm);
    sqlite3_bind_int(state->add_series, 4, entry->timed.on_host);
    quiet_sample sample = timings_own_sample(&entry->timed);
    sqlite3_stmt *point = state->add_point;
    sqlite3_int64 series = database_integer(&state->file, state->add_series);
    sqlite3_bind_int64(point, 1, series);
    sqlite3_bind_int64(point, 2, run);
    sqlite3_bind_double(point, 3, exp(sample.times.mean));
    /* SQLite stores a NaN as NULL, which is what these two mean by it. */
    sqlite3_bind_double(point, 4, sqrt(moments_variance(sample.times)));
    sqlite3_bind_double(point, 5, exp(estimate_mean(sample.controls).value));
    sqlite3_bind_int64(point, 6, (sqlite3_int64)sample.times.count);
    sqlite3_bind_int(point, 7, !quiet_sample_stands(&sample));
    database_bind_text(point, 8, field_text(entry->device, "driver"));
    sqlite3_bind_int(point, 9, entry->timed.held);
    database_integer(&state->file, point);
    for (size_t i = 0; i < entry->result.metric_count; i++) {
        sqlite3_bind_int64(state->add_metric, 1, series);
        sqlite3_bind_int64(state->add_metric, 2, run);
        database_bind_text(state->add_metric, 3, entry->result.metrics[i].metric->name);
        sqlite3_bind_double(state->add_metric, 4, entry->result.metrics[i].values[0]);
        database_integer(&state->file, state->add_metric);
    }
}

static char *describe_run(writer *state, const char *digest) {
    sqlite3_stmt *row = state->describe_run;
    text place = {0};
    database_bind_text(row, 1, digest);
    while (database_step(&state->file, row)) {
        if (place.length == 0) {
            text_add(&place, "'%s' on ", (const char *)sqlite3_column_text(row, 0));
        } else {
            text_add(&place, " and ");
        }
        text_add(&place, "'%s'", (const char *)sqlite3_column_text(row, 1));
    }
    return text_take(&place);
}

static void add_cases(writer *state, sqlite3_int64 id, history_addition *addition) {
    const snapshot *run = addition->run;
    char *machine = addition->model == NULL ? machine_of(run->header) : NULL;
    if (machine != NULL) {
        meet_machine(state, machine, &addition->remarks);
    }
    const snapshot_case *first = NULL;
    size_t left_out = 0;
    for (size_t i = 0; i < run->count; i++) {
        const snapshot_case *entry = &run->cases[i];
        const char *model =
            addition->model != NULL
                ? addition->model
                : field_text_or(entry->device, "name", machine != NULL ? machine : UNKNOWN_MODEL);
        if (timings_exist(&entry->timed)) {
            add_case(state, id, model, entry);
        } else if (entry->result.status == RESULT_ERROR) {
            add_gap(state, id, model, entry);
        }
        if (entry->result.status == RESULT_ERROR || result_failed(&entry->result)) {
            first = left_out++ == 0 ? entry : first;
        }
    }
    if (first != NULL) {
        text_add(&addition->remarks, "left out %zu case%s with no time, first %s: %s\n", left_out,
                 plural(left_out), first->name,
                 first->result.reason != NULL ? first->result.reason : "it failed");
    }
    free(machine);
}

static void add_run(writer *state, history_addition *addition) {
    const snapshot *run = addition->run;
    char digest[DIGEST_TEXT_SIZE];
    char short_id[9];
    digest_format(identity_of(run, &addition->added), digest);
    snprintf(short_id, sizeof short_id, "%.8s", field_text_or(run->header, "run", digest));
    database_bind_text(state->add_run, 1, digest);
    database_bind_text(state->add_run, 2, addition->label != NULL ? addition->label : short_id);
    database_bind_text(state->add_run, 3, field_text(run->header, "started"));
    sqlite3_bind_int(state->add_run, 4, addition->label != NULL);
    sqlite3_int64 id = database_integer(&state->file, state->add_run);
    addition->added = id != 0 ? addition->added : 0;
    addition->stored_as = id != 0 ? NULL : describe_run(state, digest);
    if (id != 0) {
        add_cases(state, id, addition);
        remark_on_date(state, id, &addition->remarks);
    }
}

/* Runs that come together are added oldest first, unless a date among them cannot be true. */
static void add_in_order(writer *state, history_addition *runs, size_t count) {
    json_t *starts = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(starts,
                              json_string(field_text_or(runs[i].run->header, "started", "")));
    }
    char *written = json_dumps(starts, JSON_COMPACT);
    sqlite3_stmt *row =
        database_prepare(&state->file, "WITH given AS (SELECT key, coalesce(julianday(value), "
                                       "julianday('now')) AS day FROM json_each(?))"
                                       "SELECT key FROM given ORDER BY iif((SELECT max(day) FROM "
                                       "given) > julianday('now'), 0, day), key");
    database_bind_text(row, 1, written);
    while (database_step(&state->file, row)) {
        add_run(state, &runs[sqlite3_column_int64(row, 0)]);
    }
    free(written);
    json_decref(starts);
}

bool history_add(const char *path, history_addition *runs, size_t count, problem *why) {
    for (size_t i = 0; i < count; i++) {
        size_t timed = 0;
        identity_of(runs[i].run, &timed);
        if (timed == 0) {
            return problem_set(why,
                               "%s has no timings; a history takes the output of `assay bench`",
                               runs[i].run->title);
        }
    }
    writer state = {.file = database_begin(path, DATABASE_CREATE, why)};
    state.add_run = database_prepare(
        &state.file, "INSERT INTO runs (digest, label, started, of_commit) VALUES (?, ?,"
                     "  strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(datetime(?), 'now')), ?)"
                     "  ON CONFLICT (digest) DO NOTHING RETURNING id");
    state.add_series = database_prepare(
        &state.file, "INSERT INTO series (model, name, warm, on_host) VALUES (?, ?, ?, ?)"
                     "  ON CONFLICT (model, name, warm) DO UPDATE SET on_host = excluded.on_host"
                     "  RETURNING id");
    state.add_point = database_prepare(
        &state.file,
        "INSERT INTO points (series, run, seconds, spread, control, processes, disturbed, driver,"
        "  held) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    state.add_metric = database_prepare(&state.file, "INSERT INTO metrics VALUES (?, ?, ?, ?)");
    state.add_gap = database_prepare(
        &state.file, "INSERT INTO gaps SELECT id, ?, ? FROM series WHERE model = ? AND name = ?");
    state.describe_run = database_prepare(
        &state.file, "SELECT DISTINCT label, model FROM runs JOIN points ON run = runs.id"
                     "  JOIN series ON series.id = series WHERE digest = ? ORDER BY model");
    add_in_order(&state, runs, count);
    return database_end(&state.file);
}

bool history_save_baselines(const char *path, const history_series *series, size_t count,
                            const char *note, problem *why) {
    database file = database_begin(path, DATABASE_WRITE, why);
    sqlite3_stmt *update =
        database_prepare(&file, "UPDATE series SET baseline = ?, note = ? WHERE id = ?");
    for (size_t i = 0; i < count; i++) {
        sqlite3_bind_int64(update, 1, series[i].points[series[i].baseline].run);
        database_bind_text(update, 2, note);
        sqlite3_bind_int64(update, 3, series[i].id);
        database_integer(&file, update);
    }
    return database_end(&file);
}
