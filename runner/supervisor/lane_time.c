#include "core/fields.h"
#include "core/memory.h"
#include "reports/record/result.h"
#include "runner/supervisor/lane.h"

#include <math.h>
#include <stdlib.h>

static void keep_higher(json_t *timing, const json_t *other, const char *name) {
    field_set_number(timing, name, fmax(field_number(timing, name), field_number(other, name)));
}

/* Takes over `later`, the result of a further process. */
static void add_round(json_t *result, json_t *later) {
    json_t *timing = json_object_get(result, "timing");
    const json_t *added = json_object_get(later, "timing");
    if (added == NULL) {
        json_object_del(result, "timing");
        json_object_del(result, "digest");
        json_object_update_new(result, later);
        return;
    }
    json_array_extend(json_object_get(timing, "rounds"), json_object_get(added, "rounds"));
    keep_higher(timing, added, "ceiling");
    keep_higher(timing, added, "copy_ceiling");
    if (!text_equal(field_text(result, "digest"), field_text(later, "digest"))) {
        json_object_del(result, "digest");
    }
    json_decref(later);
}

/* A job that has stopped passing runs no further round: a wrong result has no time. */
static bool run_round(lane *self, job *task, uint64_t round) {
    const run_settings *settings = self->settings;
    double cost = plan_cost(self->work, task->case_index);
    journal_advance(self->log, cost, field_text(task->result, "id"));
    json_t *measured = link_time(task->on->link, job_case(self, task), settings->seed,
                                 text_equal(settings->cache, "warm"), job_timeout(self, task));
    if (round == 0) {
        json_object_update_new(task->result, measured);
    } else {
        add_round(task->result, measured);
    }
    uint64_t rounds_left = settings->repeats - round - 1;
    if (rounds_left > 0 && result_status_of(task->result) == RESULT_PASS) {
        return true;
    }
    journal_advance(self->log, cost * (double)rounds_left, field_text(task->result, "id"));
    return job_finish(self, task);
}

void lane_time(lane *self) {
    size_t seats = self->team->seat_count;
    size_t count = seats * self->work->list.count;
    job *jobs = memory_array(count, sizeof *jobs);
    for (size_t i = 0; i < count; i++) {
        job_start(self, &jobs[i], i % seats, i / seats);
    }
    bool going = true;
    for (uint64_t round = 0; going && round < self->settings->repeats; round++) {
        for (size_t i = 0; going && i < count; i++) {
            /* A different target goes first in each round, so that drift favours none. */
            job *task = &jobs[i - i % seats + (i + round) % seats];
            going = task->result == NULL || run_round(self, task, round);
        }
        roster_renew(self->team, self->number, going && round + 1 < self->settings->repeats);
    }
    for (size_t i = 0; i < count; i++) {
        json_decref(jobs[i].result);
    }
    free(jobs);
}
