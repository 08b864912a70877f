#include "core/clock.h"
#include "core/fields.h"
#include "core/memory.h"
#include "reports/record/result.h"
#include "runner/supervisor/lane.h"

#include <math.h>
#include <stdlib.h>

static const double memory_timeout = 300;

/* One seat's soak. A result that has stopped passing is kept as it is, and not tried again. */
typedef struct soak {
    lane *driver;
    const seat *on;
    job *jobs;
    size_t count;
    json_t *memory;
    uint64_t passes;
    double bytes; /* the most that a pass verified */
} soak;

static bool still_passing(const json_t *result) {
    return field_text(result, "status") == NULL || result_status_of(result) == RESULT_PASS;
}

static void ask_about_memory(soak *state, const char *question) {
    if (!still_passing(state->memory)) {
        return;
    }
    json_t *asked = json_string(question);
    json_t *answer = link_ask(state->on->link, "device", asked,
                              2 * state->driver->settings->seed + state->passes, memory_timeout);
    state->bytes = fmax(state->bytes, field_number(json_object_get(answer, "metrics"), "bytes"));
    json_object_update_new(state->memory, answer);
    json_decref(asked);
}

static void repeat_case(const soak *state, job *task) {
    const lane *self = state->driver;
    json_t *later = link_check(task->on->link, job_case(self, task), self->settings->seed,
                               job_timeout(self, task));
    const char *want = field_text(task->result, "digest");
    const char *got = field_text(later, "digest");
    if (want != NULL && result_status_of(later) == RESULT_PASS && !text_equal(got, want)) {
        finding found = {.kind = "changed-bit", .got = got, .want = want};
        result_add_failure(later, &found,
                           "pass %llu gave other bits than the first, within tolerance",
                           (unsigned long long)state->passes + 1);
    }
    json_object_update_new(task->result, later);
}

static void run_pass(soak *state) {
    ask_about_memory(state, "fill");
    for (size_t i = 0; i < state->count; i++) {
        job *task = &state->jobs[i];
        if (still_passing(task->result)) {
            journal_advance(state->driver->log, 0, field_text(task->result, "id"));
            repeat_case(state, task);
        }
    }
    ask_about_memory(state, "verify");
    state->passes++;
}

static bool anything_left(const soak *state) {
    bool left = still_passing(state->memory);
    for (size_t i = 0; !left && i < state->count; i++) {
        left = still_passing(state->jobs[i].result);
    }
    return left;
}

static void conclude(soak *state, double seconds) {
    if (still_passing(state->memory) && state->bytes == 0) {
        field_set_text(state->memory, "status", result_status_name(RESULT_ERROR));
        field_set_text(state->memory, "reason", "the worker did not live through any pass");
    }
    field_set_number(state->memory, "seconds", seconds);
    json_object_set_new(
        state->memory, "metrics",
        json_pack("{sf sI}", "bytes", state->bytes, "passes", (json_int_t)state->passes));
    for (size_t i = 0; i < state->count; i++) {
        job_finish(state->driver, &state->jobs[i]);
    }
    if (!journal_has(state->driver->log, state->memory)) {
        journal_add(state->driver->log, state->memory);
    }
}

static void soak_seat(lane *self, size_t seat_index) {
    const seat *on = &self->team->seats[seat_index];
    soak state = {
        .driver = self, .on = on, .jobs = memory_array(self->work->list.count, sizeof(job))};
    state.memory =
        json_pack("{ss ss+ si ss}", "type", "result", "id", self->team->entrants[on->entrant].label,
                  "/memory", "device", on->device, "variant", self->settings->variant);
    for (size_t i = 0; i < self->work->list.count; i++) {
        state.count += job_start(self, &state.jobs[state.count], seat_index, i);
    }
    double began = clock_seconds();
    bool wanted = state.count > 0 || !journal_has(self->log, state.memory);
    while (wanted && anything_left(&state) &&
           (state.passes < 2 || clock_seconds() - began < self->settings->soak_seconds)) {
        run_pass(&state);
    }
    conclude(&state, clock_seconds() - began);
    link_stop(on->link);
    json_decref(state.memory);
    free(state.jobs);
}

void lane_soak(lane *self) {
    for (size_t i = 0; i < self->team->seat_count; i++) {
        if (self->team->seats[i].lane == self->number) {
            soak_seat(self, i);
        }
    }
}
