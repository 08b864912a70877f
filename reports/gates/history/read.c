#include "reports/gates/history/history.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/gates/history/database.h"
#include "reports/gates/history/presence.h"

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
                           .label = shared_text(past, row, 1),
                           .started = shared_text(past, row, 2),
                           .driver = shared_text(past, row, 3),
                           .times = {.count = processes,
                                     .mean = log(sqlite3_column_double(row, 4)),
                                     .squares = spread * spread * (double)(processes - 1)},
                           .control = number_or_nan(row, 7),
                           .disturbed = sqlite3_column_int(row, 8) != 0,
                           .held = sqlite3_column_int(row, 9) != 0};
}

static void read_series(history *past, database *file, sqlite3_stmt *row, sqlite3_stmt *points) {
    history_series series = {.id = sqlite3_column_int64(row, 0),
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
        past->series = memory_grow(past->series, past->count, sizeof series);
        past->series[past->count++] = series;
    }
}

bool history_load(history *past, const char *path, const char *const *globs, size_t glob_count,
                  problem *why) {
    *past = (history){.texts = json_object()};
    database file = database_begin(path, DATABASE_READ, why);
    sqlite3_stmt *series = database_prepare(
        &file,
        "SELECT id, name, model, note, warm, on_host, baseline FROM series ORDER BY model, id");
    sqlite3_stmt *points = database_prepare(
        &file, "SELECT run, label, started, driver, seconds, spread, processes, control, disturbed,"
               "  held FROM points JOIN runs ON runs.id = run"
               "  WHERE series = ? ORDER BY started, run");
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
