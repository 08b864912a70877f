#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/gates/history/database.h"
#include "reports/gates/history/history.h"

#include <math.h>
#include <stdlib.h>

/* Labels, dates and drivers repeat in every series, so each text is kept once. */
static const char *shared_text(history *past, sqlite3_stmt *row, int column) {
    const char *value = (const char *)sqlite3_column_text(row, column);
    if (value != NULL && json_object_get(past->texts, value) == NULL) {
        char *valid = text_valid_utf8(value);
        json_object_set_new_nocheck(past->texts, value, json_string(valid));
        free(valid);
    }
    return value != NULL ? field_text(past->texts, value) : NULL;
}

static double number_or_nan(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

static history_point point_of(history *past, sqlite3_stmt *row) {
    double spread = sqlite3_column_double(row, 5);
    size_t processes = (size_t)sqlite3_column_int64(row, 6);
    return (history_point){.run = sqlite3_column_int64(row, 0),
                           .place = sqlite3_column_int64(row, 11),
                           .label = shared_text(past, row, 1),
                           .started = shared_text(past, row, 2),
                           .driver = shared_text(past, row, 3),
                           .metrics = shared_text(past, row, 10),
                           .times = {.count = processes,
                                     .mean = log(sqlite3_column_double(row, 4)),
                                     .squares = spread * spread * (double)(processes - 1)},
                           .control = number_or_nan(row, 7),
                           .disturbed = sqlite3_column_int(row, 8) != 0,
                           .held = sqlite3_column_int(row, 9) != 0};
}

static void read_series(history *past, database *file, sqlite3_stmt *row, sqlite3_stmt *points) {
    history_series series = {.id = sqlite3_column_int64(row, 0),
                             .accepted = sqlite3_column_type(row, 6) != SQLITE_NULL,
                             .gap_place = sqlite3_column_int64(row, 7),
                             .name = shared_text(past, row, 1),
                             .model = shared_text(past, row, 2),
                             .note = shared_text(past, row, 3),
                             .warm = sqlite3_column_int(row, 4) != 0,
                             .on_host = sqlite3_column_int(row, 5) != 0};
    sqlite3_bind_int64(points, 1, series.id);
    while (database_step(file, points)) {
        series.points = memory_grow(series.points, series.count, sizeof *series.points);
        series.points[series.count] = point_of(past, points);
        if (series.points[series.count].run == sqlite3_column_int64(row, 6)) {
            series.baseline = series.count;
        }
        series.count++;
    }
    if (series.count > 0) {
        bool since = series.gap_place > series.points[series.count - 1].place;
        series.gap = since ? shared_text(past, row, 8) : NULL;
        past->series = memory_grow(past->series, past->count, sizeof series);
        past->series[past->count++] = series;
    }
}

/* Runs are in the order of their starts. A start that is yet to come is wrong, so such a run goes
 * after those that were added before it. */
static const char order_sql[] =
    "CREATE TEMP TABLE ordered (id INTEGER PRIMARY KEY, place INTEGER, label, of_commit, started);"
    "INSERT INTO ordered SELECT id, row_number() OVER (ORDER BY coalesce(sound, so_far), id),"
    "  label, of_commit, started FROM (SELECT *, max(sound) OVER (ORDER BY id) AS so_far FROM"
    "  (SELECT *, iif(julianday(started) > julianday('now'), NULL, started) AS sound FROM runs))";

/* The runs of one model that have the label of its latest. */
typedef struct latest_runs {
    char *label;
    bool of_commit;
    int64_t first; /* these two are places */
    int64_t last;
    int64_t added_last; /* the id of a run, of any label */
} latest_runs;

typedef struct finder {
    database *file;
    sqlite3_stmt *latest;
    sqlite3_stmt *repeated;
    int64_t asked_run; /* neighbouring series mostly end in the same run */
    bool answer;
} finder;

static const char latest_sql[] =
    "WITH own AS (SELECT * FROM ordered WHERE id IN"
    "  (SELECT run FROM series JOIN points ON series = series.id WHERE model = ?))"
    "SELECT place, label, of_commit, (SELECT max(id) FROM own) FROM own WHERE label ="
    "  (SELECT label FROM own ORDER BY place DESC LIMIT 1) ORDER BY place";

static const char repeated_sql[] =
    "SELECT 1 FROM series CROSS JOIN points own ON own.series = series.id AND own.run = ?"
    "  CROSS JOIN points later ON later.series = series.id"
    "  CROSS JOIN ordered ON ordered.id = later.run WHERE place > ? LIMIT 1";

static latest_runs latest_of(finder *state, const char *model) {
    latest_runs found = {0};
    sqlite3_stmt *row = state->latest;
    database_bind_text(row, 1, model);
    while (database_step(state->file, row)) {
        found.last = sqlite3_column_int64(row, 0);
        if (found.label == NULL) {
            found.label = text_format("%s", (const char *)sqlite3_column_text(row, 1));
            found.of_commit = sqlite3_column_int(row, 2) != 0;
            found.first = found.last;
            found.added_last = sqlite3_column_int64(row, 3);
        }
    }
    return found;
}

/* Whether any case of this point's run was timed again later. */
static bool was_repeated(finder *state, const history_point *point) {
    if (state->asked_run != point->run) {
        sqlite3_bind_int64(state->repeated, 1, point->run);
        sqlite3_bind_int64(state->repeated, 2, point->place);
        state->answer = database_integer(state->file, state->repeated) != 0;
        state->asked_run = point->run;
    }
    return state->answer;
}

/* The jobs of two commits can overlap, so whatever ran since the label's first run is current. */
static history_presence presence_of(finder *state, const history_series *series,
                                    const latest_runs *latest) {
    const history_point *last = &series->points[series->count - 1];
    if (last->place >= latest->first || series->gap_place >= latest->first) {
        return PRESENCE_CURRENT;
    }
    for (size_t i = 0; i < series->count; i++) {
        if (series->points[i].run == latest->added_last) {
            return PRESENCE_UNCERTAIN;
        }
    }
    return latest->of_commit || was_repeated(state, last) ? PRESENCE_DROPPED : PRESENCE_UNCERTAIN;
}

static void mark_latest(history *past, const char *label) {
    for (size_t i = 0; i < past->count; i++) {
        history_series *series = &past->series[i];
        for (size_t at = 0; series->presence == PRESENCE_CURRENT && at < series->count; at++) {
            if (text_equal(series->points[at].label, label)) {
                series->presence = PRESENCE_LATEST;
            }
        }
    }
}

/* Sets the `presence` of each series; those of one model must stand together. "The latest run of
 * all" is that of the models in `past`, whether or not a filter left any of its cases. */
static void presence_find(history *past, database *file) {
    finder state = {.file = file,
                    .latest = database_prepare(file, latest_sql),
                    .repeated = database_prepare(file, repeated_sql)};
    latest_runs newest = {0};
    for (size_t i = 0; i < past->count;) {
        const char *model = past->series[i].model;
        latest_runs latest = latest_of(&state, model);
        for (; i < past->count && text_equal(past->series[i].model, model); i++) {
            history_series *series = &past->series[i];
            series->presence = presence_of(&state, series, &latest);
        }
        if (newest.last < latest.last) {
            free(newest.label);
            newest = latest;
        } else {
            free(latest.label);
        }
    }
    mark_latest(past, newest.label);
    free(newest.label);
}

bool history_load(history *past, const char *path, const char *const *globs, size_t glob_count,
                  problem *why) {
    *past = (history){.texts = json_object()};
    database file = database_begin(path, DATABASE_READ, why);
    database_execute(&file, order_sql);
    sqlite3_stmt *series = database_prepare(
        &file,
        "SELECT series.id, name, model, note, warm, on_host, baseline, max(place), reason"
        "  FROM series LEFT JOIN gaps ON gaps.series = series.id"
        "  LEFT JOIN ordered ON ordered.id = run GROUP BY series.id ORDER BY model, series.id");
    sqlite3_stmt *points = database_prepare(
        &file, "SELECT run, label, started, driver, seconds, spread, processes, control, disturbed,"
               "  held, (SELECT group_concat(printf('%s %.3g', name, value), ', ') FROM metrics"
               "    WHERE metrics.series = points.series AND metrics.run = points.run), place"
               "  FROM points JOIN ordered ON ordered.id = run"
               "  WHERE series = ? ORDER BY place");
    while (database_step(&file, series)) {
        bool wanted = glob_count == 0;
        for (size_t i = 0; !wanted && i < glob_count; i++) {
            wanted = text_matches(globs[i], (const char *)sqlite3_column_text(series, 1));
        }
        if (wanted) {
            read_series(past, &file, series, points);
        }
        past->unfiltered++;
    }
    presence_find(past, &file);
    return database_end(&file);
}

void history_free(history *past) {
    for (size_t i = 0; i < past->count; i++) {
        free(past->series[i].points);
    }
    free(past->series);
    json_decref(past->texts);
    *past = (history){0};
}

bool history_driver_changed(const history_series *series, size_t point) {
    return point > 0 && !text_equal(series->points[point - 1].driver, series->points[point].driver);
}
