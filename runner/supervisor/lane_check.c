#include "core/fields.h"
#include "reports/record/result.h"
#include "runner/supervisor/lane.h"
#include "suites/family.h"

static json_t *check(const lane *self, const job *task) {
    return link_check(task->on->link, job_case(self, task), self->settings->seed,
                      job_timeout(self, task));
}

static json_t *check_again_in_fresh_process(const lane *self, const job *task, json_t *first) {
    link_stop(task->on->link);
    json_t *second = check(self, task);
    const char *want = field_text(first, "digest");
    const char *got = field_text(second, "digest");
    if (result_status_of(second) == RESULT_PASS && !text_equal(got, want)) {
        finding found = {.kind = "nondeterministic", .got = got, .want = want};
        result_add_failure(second, &found, "a fresh process gave output with another digest");
    }
    json_decref(first);
    return second;
}

static void run_job(const lane *self, job *task) {
    const test_case *subject = job_case(self, task);
    journal_advance(self->log, plan_cost(self->work, task->case_index),
                    field_text(task->result, "id"));
    json_t *result = check(self, task);
    /* A fresh process would have the driver compile every kernel again. */
    if (result_status_of(result) == RESULT_PASS && !self->team->options.driver_compiles &&
        subject->family->repeats_in_fresh_process != NULL &&
        subject->family->repeats_in_fresh_process(subject)) {
        result = check_again_in_fresh_process(self, task, result);
    }
    json_object_update_new(task->result, result);
}

void lane_check(lane *self) {
    bool going = true;
    for (size_t seat_index = 0; seat_index < self->team->seat_count; seat_index++) {
        for (size_t i = 0; going && i < self->work->list.count; i++) {
            job task;
            if (job_start(self, &task, seat_index, i)) {
                run_job(self, &task);
                going = job_finish(self, &task);
            }
        }
        if (self->team->seats[seat_index].lane == self->number) {
            link_begin_stopping(self->team->seats[seat_index].link);
        }
    }
    roster_renew(self->team, self->number, false);
}
