#include "core/clock.h"
#include "core/fields.h"
#include "reports/record/result.h"
#include "runner/supervisor/lane.h"
#include "runner/supervisor/shrink.h"
#include "runner/tables/known.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Generous, since a slow machine must not be accused of a hang. */
static const double least_timeout = 60;
static const double timeout_per_cost = 50;

static const double shrinking_per_case = 2;
static const double shrinking_per_run = 10;

bool job_start(const lane *self, job *task, size_t seat_index, size_t case_index) {
    const seat *on = &self->team->seats[seat_index];
    *task = (job){on, case_index, NULL};
    if (on->lane != self->number || !plan_has(self->work, case_index, on->entrant)) {
        return false;
    }
    char *id = plan_id(self->work, case_index, &self->team->entrants[on->entrant]);
    task->result =
        json_pack("{s:s, s:s, s:i, s:s}", "type", "result", "id", id, "device", on->device,
                  "variant", self->settings->variant != NULL ? self->settings->variant : "machine");
    if (journal_has(self->log, task->result)) {
        size_t rounds = self->settings->timed ? self->settings->repeats : 1;
        journal_advance(self->log, (double)rounds * plan_cost(self->work, case_index), id);
        json_decref(task->result);
        task->result = NULL;
    }
    free(id);
    return task->result != NULL;
}

const test_case *job_case(const lane *self, const job *task) {
    return &self->work->list.cases[task->case_index].subject;
}

double job_timeout(const lane *self, const job *task) {
    return self->settings->timeout > 0
               ? self->settings->timeout
               : least_timeout + timeout_per_cost * plan_cost(self->work, task->case_index);
}

static void add_argument(text *command, const char *option, const char *value) {
    if (value != NULL) {
        text_add(command, "%s ", option);
        text_add_shell_word(command, value);
    }
}

static void set_replay(const lane *self, const job *task) {
    const run_settings *settings = self->settings;
    text command = {0};
    text_add(&command, "%s",
             self->team->options.driver_compiles ? "CUDA_FORCE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 "
                                                 : "");
    text_add_shell_word(&command, program_invocation_name);
    add_argument(&command, " run", self->work->list.cases[task->case_index].suite);
    add_argument(&command, " --target", self->team->entrants[task->on->entrant].spec.written);
    add_argument(&command, " --filter", field_text(task->result, "id"));
    text_add(&command, " --tier %s --seed %" PRIu64, settings->tier, settings->seed);
    add_argument(&command, " --python", settings->python);
    for (size_t i = 0; i < settings->promises.count; i++) {
        add_argument(&command, " --promise", settings->promises.words[i]);
    }
    if (task->on->device > 0) {
        text_add(&command, " --device %d", task->on->device);
    }
    if (settings->timeout > 0) {
        text_add(&command, " --timeout %g", settings->timeout);
    }
    field_set_text(task->result, "replay", command.data);
    free(command.data);
}

static void set_shrunk(lane *self, const job *task) {
    double began = clock_seconds();
    double budget = fmin(shrinking_per_case, shrinking_per_run - self->shrinking_spent);
    if (budget > 0 && !self->settings->no_shrink) {
        char *row = shrink_failure(task->on->link, job_case(self, task), task->result,
                                   self->settings->seed, budget);
        field_set_text(task->result, "shrunk", row);
        free(row);
        self->shrinking_spent += clock_seconds() - began;
    }
}

bool job_finish(lane *self, job *task) {
    bool failed = result_failed(task->result);
    known_apply(self->known, task->on->entry, task->result);
    if (failed && result_is_finding(task->result)) {
        set_shrunk(self, task);
    }
    if (failed) {
        set_replay(self, task);
    }
    bool going = journal_add(self->log, task->result);
    json_decref(task->result);
    task->result = NULL;
    return going;
}
