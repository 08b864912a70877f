#include "reports/gates/history/presence.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* A run's place in the order of runs. */
typedef struct run_place {
    char started[32];
    int64_t id;
} run_place;

/* The runs of one model that have the label of its latest. */
typedef struct latest_runs {
    char *label;
    bool of_commit;
    run_place first;
    run_place last;
} latest_runs;

typedef struct finder {
    database *file;
    sqlite3_stmt *latest;
    sqlite3_stmt *repeated;
    int64_t asked_run; /* neighbouring series mostly end in the same run */
    bool answer;
} finder;

static const char latest_sql[] =
    "WITH own AS (SELECT * FROM runs WHERE id IN"
    "  (SELECT run FROM series JOIN points ON series = series.id WHERE model = ?))"
    "SELECT started, id, label, of_commit FROM own WHERE label ="
    "  (SELECT label FROM own ORDER BY started DESC, id DESC LIMIT 1) ORDER BY started, id";

static const char repeated_sql[] =
    "SELECT 1 FROM series CROSS JOIN points own ON own.series = series.id AND own.run = ?1"
    "  CROSS JOIN points later ON later.series = series.id CROSS JOIN runs ON runs.id = later.run"
    "  WHERE (started, runs.id) > (?2, ?1) LIMIT 1";

static bool precedes(const char *started, int64_t id, const run_place *other) {
    int order = strcmp(started, other->started);
    return order < 0 || (order == 0 && id < other->id);
}

static latest_runs latest_of(finder *state, const char *model) {
    latest_runs found = {0};
    sqlite3_stmt *row = state->latest;
    database_bind_text(row, 1, model);
    while (database_step(state->file, row)) {
        sqlite3_snprintf(sizeof found.last.started, found.last.started, "%s",
                         sqlite3_column_text(row, 0));
        found.last.id = sqlite3_column_int64(row, 1);
        if (found.label == NULL) {
            found.label = text_format("%s", (const char *)sqlite3_column_text(row, 2));
            found.of_commit = sqlite3_column_int(row, 3) != 0;
            found.first = found.last;
        }
    }
    return found;
}

/* Whether any case of this point's run was timed again later. */
static bool was_repeated(finder *state, const history_point *point) {
    if (state->asked_run != point->run) {
        sqlite3_bind_int64(state->repeated, 1, point->run);
        database_bind_text(state->repeated, 2, point->started);
        state->answer = database_integer(state->file, state->repeated) != 0;
        state->asked_run = point->run;
    }
    return state->answer;
}

/* The jobs of two commits can overlap, so whatever ran since the label's first run is current. */
static history_presence presence_of(finder *state, const history_point *last,
                                    const latest_runs *latest) {
    if (!precedes(last->started, last->run, &latest->first)) {
        return PRESENCE_CURRENT;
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

void presence_find(history *past, database *file) {
    finder state = {.file = file,
                    .latest = database_prepare(file, latest_sql),
                    .repeated = database_prepare(file, repeated_sql)};
    latest_runs newest = {0};
    for (size_t i = 0; i < past->count;) {
        const char *model = past->series[i].model;
        latest_runs latest = latest_of(&state, model);
        for (; i < past->count && text_equal(past->series[i].model, model); i++) {
            history_series *series = &past->series[i];
            series->presence = presence_of(&state, &series->points[series->count - 1], &latest);
        }
        if (precedes(newest.last.started, newest.last.id, &latest.last)) {
            free(newest.label);
            newest = latest;
        } else {
            free(latest.label);
        }
    }
    mark_latest(past, newest.label);
    free(newest.label);
}
