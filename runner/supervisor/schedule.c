#include "runner/supervisor/schedule.h"

#include "core/clock.h"
#include "core/memory.h"
#include "runner/supervisor/dumps.h"
#include "runner/supervisor/hardware.h"
#include "runner/supervisor/replay.h"
#include "runner/supervisor/seats.h"
#include "runner/tables/known.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { RESTART_GROUP_MAX = 16 };

static const double units_seconds_most = 30; /* in one pass of a soak */

static case_result not_run(void) {
    case_result result = {0};
    result_mark(&result, RESULT_SKIP, "not run: the target has reached --max-failures");
    return result;
}

static case_result run_case(const scheduler *self, const case_job *job, double effort) {
    journal_advance(self->log, effort, job->result.id);
    if (job->repeats == 0 && replayer_has_seen_enough(self->replays, job)) {
        return not_run();
    }
    case_result result = dumps_run_case(self, job);
    replayer_note(self->replays, job, result.seconds);
    return result;
}

static void check(const scheduler *self, case_job *job, double effort) {
    job_add_result(self, job, run_case(self, job, effort));
}

/* Comes before the worker's next case, since a replay may need those that it has served. */
static void conclude(const scheduler *self, case_job *job) {
    bool failed = result_failed(&job->result);
    known_apply(self->known, job->on->entry, &job->result);
    if (failed) {
        replayer_explain(self->replays, job);
    }
    link_note_warnings(job->on->link, &job->result);
    journal_note_loaded(self->log, link_take_loaded(job->on->link));
}

/* Hands the result to the journal. False if the run must stop. */
static bool finish(const scheduler *self, case_job *job) {
    conclude(self, job);
    return journal_add(self->log, &job->result);
}

/* Neighbours that share one fresh process, since that can take seconds to start. Each has been
 * checked once, and those that did not pass are concluded. */
typedef struct restart_group {
    case_job jobs[RESTART_GROUP_MAX];
    size_t count;
} restart_group;

/* The last goes first. In their old order, two processes with one history would agree on bits that
 * depend on it. */
static bool repeat_afresh(const scheduler *self, restart_group *group, bool closes) {
    case_job *passed[RESTART_GROUP_MAX];
    size_t count = 0;
    for (case_job *job = group->jobs; job < group->jobs + group->count; job++) {
        passed[count] = job;
        count += job->result.status == RESULT_PASS;
    }
    for (size_t turn = 0; turn < count; turn++) {
        case_job *job = passed[(turn + count - 1) % count];
        if (turn == 0) {
            link_stop(job->on->link);
            link_drop_snapshot(job->on->link);
        }
        job_add_result(self, job,
                       replayer_has_seen_enough(self->replays, job) ? not_run()
                                                                    : run_case(self, job, 0));
        if (closes && turn + 1 == count) {
            link_close(job->on->link, &job->result);
        }
        conclude(self, job);
    }
    bool going = true;
    for (size_t i = 0; i < group->count; i++) {
        going = journal_add(self->log, &group->jobs[i].result);
    }
    group->count = 0;
    return going;
}

static bool check_target(const scheduler *self, size_t index) {
    const target_instance *on = &self->chosen->instances[index];
    size_t end = self->work->list.count;
    while (end > 0 && !plan_has(self->work, end - 1, on->target)) {
        end--;
    }
    restart_group group = {0};
    bool closed = false;
    for (size_t i = 0; i < end; i++) {
        case_job job;
        if (!job_start(self, &job, index, i)) {
            continue;
        }
        /* A fresh process would have the driver compile every kernel again. */
        bool restarts = job_needs_fresh_process(&job) && !self->chosen->options.driver_compiles;
        if ((!restarts || group.count == RESTART_GROUP_MAX) &&
            !repeat_afresh(self, &group, false)) {
            result_free(&job.result);
            return false;
        }
        check(self, &job, plan_cost(self->work, i));
        if (!restarts || job.result.status != RESULT_PASS) {
            closed = i + 1 == end;
            if (closed) {
                link_close(on->link, &job.result);
            }
            conclude(self, &job);
        }
        if (restarts) {
            group.jobs[group.count++] = job;
        } else if (!journal_add(self->log, &job.result)) {
            return false;
        }
    }
    return repeat_afresh(self, &group, !closed);
}

/* Each target runs all its cases in turn. */
static void run_checks(scheduler *self) {
    bool going = true;
    for (size_t index = 0; index < self->chosen->instance_count; index++) {
        const target_instance *on = &self->chosen->instances[index];
        going = going && check_target(self, index);
        if (on->thread == self->thread) {
            link_begin_stopping(on->link);
        }
    }
    targets_renew(self->chosen, self->thread, false);
}

static void take_earlier_rounds(const scheduler *self, case_job *job) {
    const json_t *rounds = journal_earlier_rounds(self->log, &job->result);
    for (size_t i = 0; i < json_array_size(rounds) && job->repeats + 1 < self->settings->repeats;
         i++) {
        case_result round;
        if (result_decode(&round, json_array_get(rounds, i)) == NULL && result_is_timed(&round)) {
            journal_advance(self->log, plan_cost(self->work, job->case_index), job->result.id);
            job_add_result(self, job, round);
        } else {
            result_free(&round);
        }
    }
}

/* A job that has stopped passing runs no further round: a wrong result has no time. */
static bool run_round(scheduler *self, case_job *job, bool last_of_worker) {
    double cost = plan_cost(self->work, job->case_index);
    case_result timed = run_case(self, job, cost);
    if (last_of_worker) {
        link_close(job->on->link, &timed);
    }
    json_t *round = result_encode(&timed);
    job_add_result(self, job, timed);
    uint64_t rounds_left = self->settings->repeats - job->repeats;
    bool going = false;
    if (rounds_left > 0 && job->result.status == RESULT_PASS) {
        journal_note_loaded(self->log, link_take_loaded(job->on->link));
        going = journal_add_round(self->log, &job->result, round);
    } else {
        journal_advance(self->log, cost * (double)rounds_left, job->result.id);
        going = finish(self, job);
    }
    json_decref(round);
    return going;
}

static bool is_due(const case_job *job, uint64_t round) {
    return job->result.id != NULL && job->repeats <= round;
}

/* In each round, fresh workers take turns at each case. Where the GPU takes one process at a time,
 * each runs all of its cases instead. */
static void run_rounds(scheduler *self) {
    size_t instances = self->chosen->instance_count;
    size_t count = instances * self->work->list.count;
    case_job *jobs = memory_array(count, sizeof *jobs);
    size_t *left = memory_array(instances, sizeof *left); /* jobs in this round */
    for (size_t i = 0; i < count; i++) {
        if (job_start(self, &jobs[i], i % instances, i / instances)) {
            take_earlier_rounds(self, &jobs[i]);
        }
    }
    bool going = true;
    bool fresh = true;
    bool in_turns = seats_take_turns(self->chosen->options.device + (int)self->thread);
    for (uint64_t round = 0; going && round < self->settings->repeats; round++) {
        bool any = false;
        for (size_t i = 0; i < count; i++) {
            left[i % instances] += is_due(&jobs[i], round);
            any = any || is_due(&jobs[i], round);
        }
        if (any && !fresh) {
            targets_renew(self->chosen, self->thread, true);
        }
        fresh = fresh && !any;
        for (size_t i = 0; going && i < count; i++) {
            /* A different target goes first in each round, so that drift favours none. */
            size_t cases = count / instances;
            size_t instance = ((in_turns ? i / cases : i) + round) % instances;
            case_job *job = &jobs[(in_turns ? i % cases : i / instances) * instances + instance];
            going = !is_due(job, round) || run_round(self, job, --left[instance] == 0);
        }
    }
    targets_renew(self->chosen, self->thread, false);
    for (size_t i = 0; i < count; i++) {
        result_free(&jobs[i].result);
    }
    free(left);
    free(jobs);
}

/* For a result of the soak that is about the device. */
static case_job device_job(const scheduler *self, const target_instance *on, const char *name) {
    char *id = text_format("%s/%s", self->chosen->targets[on->target].label, name);
    case_job job = {.on = on, .result = {.device = on->device, .variant = self->settings->variant}};
    job.result.id = result_keep(&job.result, id);
    free(id);
    return job;
}

/* Takes over the question. Gives the bytes that the answer verified. */
static double ask_device(const scheduler *self, case_job *job, json_t *question, uint64_t pass) {
    if (job->result.status != RESULT_PASS) {
        json_decref(question);
        return 0;
    }
    case_result answer = hardware_ask(job->on->link, question, 2 * self->settings->seed + pass);
    double bytes = result_metric(&answer, metric_find("bytes"));
    job_add_result(self, job, answer);
    return bytes;
}

static void record_soaked(const scheduler *self, case_job *job, double began, bool wanted) {
    job->result.seconds = clock_seconds() - began;
    if (wanted && !journal_has(self->log, &job->result)) {
        known_apply(self->known, job->on->entry, &job->result);
        journal_add(self->log, &job->result);
    }
    result_free(&job->result);
}

/* Fills the device, repeats the cases that still pass, and puts known questions to a GPU's SMs. The
 * SMs and the memory have results of their own. */
static void soak(scheduler *self, size_t index) {
    const target_instance *on = &self->chosen->instances[index];
    case_job *jobs = memory_array(self->work->list.count, sizeof *jobs);
    size_t count = 0;
    for (size_t i = 0; i < self->work->list.count; i++) {
        count += job_start(self, &jobs[count], index, i);
    }
    bool on_gpu = self->chosen->targets[on->target].on_gpu;
    case_job memory = device_job(self, on, "memory");
    case_job units = device_job(self, on, "units");
    double seconds = self->settings->soak_seconds;
    double began = clock_seconds();
    double bytes = 0;
    uint64_t passes = 0;
    for (bool left = count > 0 || !journal_has(self->log, &memory.result);
         left && (passes < 2 || clock_seconds() - began < seconds); passes++) {
        double pass_began = clock_seconds();
        ask_device(self, &memory, json_pack("{ss}", "about", "fill"), passes);
        left = false;
        for (case_job *job = jobs; job < jobs + count; job++) {
            if (job->result.status == RESULT_PASS) {
                check(self, job, 0);
            }
            left = left || job->result.status == RESULT_PASS;
        }
        if (on_gpu) {
            /* About half of the time, since the cases leave the GPU idle while they are judged. */
            double share =
                fmin(fmin(clock_seconds() - pass_began, seconds / 4), units_seconds_most);
            ask_device(self, &units, json_pack("{ss sf}", "about", "units", "seconds", share),
                       passes);
        }
        bytes =
            fmax(bytes, ask_device(self, &memory, json_pack("{ss}", "about", "verify"), passes));
        left = left || memory.result.status == RESULT_PASS;
    }
    if (bytes == 0) {
        result_mark(&memory.result, RESULT_ERROR, "the worker did not live through any pass");
    }
    result_measure(&memory.result, metric_find("bytes"), &bytes, 1);
    result_measure(&memory.result, metric_find("passes"), &(double){(double)passes}, 1);
    link_close(on->link, count > 0 ? &jobs[count - 1].result : &memory.result);
    for (size_t i = 0; i < count; i++) {
        finish(self, &jobs[i]);
    }
    record_soaked(self, &units, began, on_gpu);
    record_soaked(self, &memory, began, true);
    link_stop(on->link);
    free(jobs);
}

static void *run_thread(void *argument) {
    scheduler *self = argument;
    self->replays = replayer_create(self);
    hardware_check_units(self);
    bool soaking = self->settings->soak_seconds > 0;
    if (!soaking) {
        (self->settings->timed ? run_rounds : run_checks)(self);
    }
    for (size_t i = 0; soaking && i < self->chosen->instance_count; i++) {
        if (self->chosen->instances[i].thread == self->thread) {
            soak(self, i);
        }
    }
    replayer_destroy(self->replays);
    return NULL;
}

void schedule_run(const scheduler *shared) {
    size_t count = shared->chosen->thread_count;
    struct {
        scheduler self;
        pthread_t thread;
        bool threaded;
    } *threads = memory_array(count, sizeof *threads);
    hardware_check_host_copies(shared);
    for (size_t i = 0; i < count; i++) {
        threads[i].self = *shared;
        threads[i].self.thread = i;
        threads[i].threaded =
            i > 0 && pthread_create(&threads[i].thread, NULL, run_thread, &threads[i].self) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (threads[i].threaded) {
            pthread_join(threads[i].thread, NULL);
        } else {
            run_thread(&threads[i].self);
        }
    }
    free(threads);
    hardware_check_peer_copies(shared);
}
