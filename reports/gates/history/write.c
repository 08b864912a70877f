#include "core/digest.h"
#include "core/fields.h"
#include "core/text.h"
#include "reports/gates/history/database.h"
#include "reports/gates/history/history.h"

#include <math.h>
#include <stdio.h>

typedef struct writer {
    database file;
    sqlite3_stmt *add_run;
    sqlite3_stmt *add_series;
    sqlite3_stmt *add_point;
    sqlite3_stmt *add_metric;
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

static void add_case(writer *state, sqlite3_int64 run, const char *model,
                     const snapshot_case *entry) {
    database_bind_text(state->add_series, 1,
                       model != NULL ? model : field_text_or(entry->device, "name", "unknown"));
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
    for (size_t i = 0; id != 0 && i < run->count; i++) {
        if (timings_exist(&run->cases[i].timed)) {
            add_case(state, id, addition->model, &run->cases[i]);
        }
    }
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
    state.describe_run = database_prepare(
        &state.file, "SELECT DISTINCT label, model FROM runs JOIN points ON run = runs.id"
                     "  JOIN series ON series.id = series WHERE digest = ? ORDER BY model");
    for (size_t i = 0; i < count; i++) {
        add_run(&state, &runs[i]);
    }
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
