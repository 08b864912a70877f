#include "runner/supervisor/job.h"

#include "core/clock.h"
#include "core/fields.h"
#include "runner/supervisor/shrink.h"
#include "runner/tables/known.h"
#include "suites/family.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const double shrinking_per_case = 2;
static const double shrinking_per_run = 10;

bool job_start(const scheduler *self, case_job *job, size_t instance_index, size_t case_index) {
    const run_settings *settings = self->settings;
    const target_instance *on = &self->chosen->instances[instance_index];
    *job = (case_job){
        .on = on, .case_index = case_index, .subject = &self->work->list.cases[case_index].subject};
    if (on->thread != self->thread || !plan_has(self->work, case_index, on->target)) {
        return false;
    }
    double cost = plan_cost(self->work, case_index);
    char *id = plan_id(self->work, case_index, &self->chosen->targets[on->target]);
    job->timeout = settings->timeout > 0 ? settings->timeout : link_default_timeout(cost);
    job->result = (case_result){
        .device = on->device, .variant = settings->variant != NULL ? settings->variant : "machine"};
    job->result.id = result_keep(&job->result, id);
    if (journal_has(self->log, &job->result)) {
        journal_advance(self->log, (double)(settings->timed ? settings->repeats : 1) * cost, id);
        result_free(&job->result);
    }
    free(id);
    return job->result.id != NULL;
}

bool job_needs_fresh_process(const case_job *job) {
    const family *of = job->subject->family;
    return of->repeats_in_fresh_process != NULL && of->repeats_in_fresh_process(job->subject);
}

static void judge_other_digest(const scheduler *self, case_job *job, const char *other) {
    case_result *result = &job->result;
    bool soaking = self->settings->soak_seconds > 0;
    char *message =
        soaking ? text_format("pass %" PRIu64 " gave other bits than the first, within tolerance",
                              job->repeats)
                : text_copy("a fresh process gave output with another digest");
    if (soaking || job_needs_fresh_process(job) ||
        text_equal(field_text(result->promises, "deterministic"), "yes")) {
        result_fail(result, &(finding){.kind = soaking ? "changed-bit" : "nondeterministic",
                                       .got = other,
                                       .want = result->digest,
                                       .message = message});
    } else {
        result_note(result, NOTE_BITS_VARY, message);
        result->digest = NULL;
    }
    free(message);
}

void job_add_result(const scheduler *self, case_job *job, case_result later) {
    case_result *result = &job->result;
    if (job->repeats++ == 0 || later.status != RESULT_PASS) {
        later.id = result_keep(&later, result->id);
        later.device = result->device;
        later.variant = result->variant;
        result_free(result);
        *result = later;
        return;
    }
    for (size_t i = 0; i < later.timing.round_count; i++) {
        result_add_round(result, &later.timing.rounds[i]);
    }
    result->timing.ceiling = fmax(result->timing.ceiling, later.timing.ceiling);
    result->timing.copy_ceiling = fmax(result->timing.copy_ceiling, later.timing.copy_ceiling);
    if (result->digest != NULL && !text_equal(result->digest, later.digest)) {
        judge_other_digest(self, job, later.digest);
    }
    result_free(&later);
}

static void add_argument(text *command, const char *option, const char *value) {
    if (value != NULL) {
        text_add(command, "%s ", option);
        text_add_shell_word(command, value);
    }
}

static void set_replay(const scheduler *self, case_job *job) {
    const run_settings *settings = self->settings;
    text command = {0};
    text_add(&command, "%s",
             self->chosen->options.driver_compiles ? "CUDA_FORCE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 "
                                                   : "");
    text_add_shell_word(&command, program_invocation_name);
    add_argument(&command, " run", self->work->list.cases[job->case_index].suite);
    add_argument(&command, " --target", self->chosen->targets[job->on->target].spec.written);
    add_argument(&command, " --filter", job->result.id);
    text_add(&command, " --tier %s --seed %" PRIu64, settings->tier, settings->seed);
    add_argument(&command, " --python", settings->python);
    for (size_t i = 0; i < settings->promises.count; i++) {
        add_argument(&command, " --promise", settings->promises.words[i]);
    }
    if (job->on->device > 0) {
        text_add(&command, " --device %d", job->on->device);
    }
    if (settings->timeout > 0) {
        text_add(&command, " --timeout %g", settings->timeout);
    }
    job->result.replay = result_keep(&job->result, command.data);
    free(command.data);
}

static void set_shrunk(scheduler *self, case_job *job) {
    double began = clock_seconds();
    double budget = fmin(shrinking_per_case, shrinking_per_run - self->shrinking_spent);
    if (budget > 0 && !self->settings->no_shrink) {
        char *row =
            shrink_failure(job->on->link, job->subject, &job->result, self->settings->seed, budget);
        job->result.shrunk = result_keep(&job->result, row);
        free(row);
        self->shrinking_spent += clock_seconds() - began;
    }
}

bool job_finish(scheduler *self, case_job *job) {
    bool failed = result_failed(&job->result);
    known_apply(self->known, job->on->entry, &job->result);
    if (failed && result_is_finding(&job->result)) {
        set_shrunk(self, job);
    }
    if (failed) {
        set_replay(self, job);
    }
    return journal_add(self->log, &job->result);
}
