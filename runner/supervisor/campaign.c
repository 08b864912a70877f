#include "runner/supervisor/campaign.h"

#include "core/digest.h"
#include "core/fields.h"
#include "core/memory.h"
#include "reports/gates/compare/speed.h"
#include "runner/supervisor/header.h"
#include "runner/supervisor/lane.h"
#include "runner/tables/known.h"

#include <pthread.h>
#include <stdlib.h>

enum { REPEATS_MAX = 1000 };

static bool load_known(json_t *rows, const run_settings *settings, problem *why) {
    bool bundled_wanted = settings->targets.count == 0;
    for (size_t i = 0; i < settings->known.count; i++) {
        bundled_wanted = bundled_wanted && !text_equal(settings->known.words[i], "bundled");
        if (!known_load(rows, settings->known.words[i], why)) {
            return false;
        }
    }
    return !bundled_wanted || known_load(rows, "bundled", why);
}

static bool check_bench_settings(const run_settings *settings, const roster *team, problem *why) {
    double threshold = 0;
    if (settings->repeats < 1 || settings->repeats > REPEATS_MAX) {
        return problem_set(why, "--repeats takes a number from 1 to %d", REPEATS_MAX);
    }
    if (!speed_parse_threshold(settings->threshold, &threshold, why)) {
        return false;
    }
    if (settings->baseline == NULL) {
        return true;
    }
    text labels = {0};
    for (size_t i = 0; i < team->entrant_count; i++) {
        text_add(&labels, "%s%s", i > 0 ? " " : "", team->entrants[i].label);
    }
    bool named = text_has_word(labels.data, settings->baseline) ||
                 text_unknown(why, "--baseline", settings->baseline, labels.data);
    free(labels.data);
    return named && (team->entrant_count > 1 ||
                     problem_set(why, "--baseline needs a second --target to compare with it"));
}

static double total_effort(const lane *shared) {
    double effort = 0;
    for (size_t i = 0; i < shared->work->list.count; i++) {
        for (size_t j = 0; j < shared->team->seat_count; j++) {
            effort += plan_has(shared->work, i, shared->team->seats[j].entrant)
                          ? plan_cost(shared->work, i)
                          : 0;
        }
    }
    return effort * (double)(shared->settings->timed ? shared->settings->repeats : 1);
}

static void *drive(void *argument) {
    lane *self = argument;
    (self->settings->soak_seconds > 0 ? lane_soak
     : self->settings->timed          ? lane_time
                                      : lane_check)(self);
    return NULL;
}

static void drive_lanes(const lane *shared) {
    size_t count = shared->team->lane_count;
    struct {
        lane self;
        pthread_t thread;
        bool threaded;
    } *lanes = memory_array(count, sizeof *lanes);
    for (size_t i = 0; i < count; i++) {
        lanes[i].self = *shared;
        lanes[i].self.number = i;
        lanes[i].threaded =
            i > 0 && pthread_create(&lanes[i].thread, NULL, drive, &lanes[i].self) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (lanes[i].threaded) {
            pthread_join(lanes[i].thread, NULL);
        } else {
            drive(&lanes[i].self);
        }
    }
    free(lanes);
}

/* Of what the rows say, not of where they stand, so that a run is not resumed under other rows. */
static void set_known_digest(json_t *header, const json_t *known) {
    json_t *rows = json_deep_copy(known);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_object_del(json_array_get(rows, i), "origin");
    }
    char *written = json_dumps(rows, JSON_COMPACT);
    char digest[DIGEST_TEXT_SIZE];
    field_set_text(header, "known_digest",
                   digest_format(digest_text(0, written != NULL ? written : ""), digest));
    free(written);
    json_decref(rows);
}

static outcome carry_out(lane *shared, problem *why) {
    if (shared->team->by_default) {
        json_array_append_new(
            shared->team->notices,
            json_string("the default targets run under the bundled known findings"));
    }
    const json_t *doubtful = shared->settings->timed
                                 ? NULL
                                 : known_find_absent_witness(shared->known, &shared->work->list);
    if (doubtful != NULL) {
        json_array_append_new(
            shared->team->notices,
            json_sprintf("%s: the witness %s is no case of these suites; is it misspelt?",
                         field_text(doubtful, "origin"), field_text(doubtful, "witness")));
    }
    json_t *header = header_make(shared->settings, shared->team, shared->work);
    set_known_digest(header, shared->known);
    shared->log =
        journal_open(shared->settings, &shared->work->list, header, total_effort(shared), why);
    json_decref(header);
    if (shared->log == NULL) {
        return problem_outcome(why);
    }
    drive_lanes(shared);
    return journal_close(shared->log, why);
}

outcome campaign_run(const run_settings *settings, problem *why) {
    plan work = {0};
    roster team = {0};
    json_t *known = json_array();
    bool ready = plan_load(&work, settings, why) && load_known(known, settings, why) &&
                 journal_check_outputs(settings, why) && roster_choose(&team, settings, why) &&
                 (!settings->timed || check_bench_settings(settings, &team, why)) &&
                 plan_assign(&work, &team, settings, why) &&
                 roster_open(&team, settings, work.busy, why);
    outcome code =
        ready
            ? carry_out(&(lane){.settings = settings, .team = &team, .work = &work, .known = known},
                        why)
            : problem_outcome(why);
    json_decref(known);
    roster_free(&team);
    plan_free(&work);
    return code;
}
