#include "suites/engines/hunt/hunt.h"

#include "core/clock.h"
#include "core/fields.h"
#include "suites/engines/accuracy/question.h"
#include "suites/engines/accuracy/tally.h"
#include "suites/engines/hunt/survey.h"
#include "suites/engines/hunt/suspects.h"

uint64_t hunt_input_count(const math_function *function, const dtype *type) {
    bool few = type->kind == KIND_FLOAT && type->size <= 4 && function->inputs.count == 1;
    return few ? UINT64_C(1) << (8 * type->size) : 0;
}

void hunt_question(json_t *question, const hunt_state *state, double seconds, double points) {
    json_object_set_new(question, "hunt", hunt_state_to_json(state));
    field_set_number(question, "seconds", seconds);
    field_set_number(question, "until", points);
}

int64_t hunt_step_size(const hunt_state *state, const point_family *kin,
                       const math_function *function, size_t start_count) {
    return hunt_is_surveyed(state) ? (int64_t)state->boxes * state->box_points
                                   : survey_size(kin, function, start_count);
}

void hunt_suspects_question(json_t *question, const hunt_state *state, int64_t first,
                            int64_t count) {
    json_object_set_new(question, "hunt", hunt_state_to_json(state));
    json_object_set_new(question, "first", json_integer(first));
    json_object_set_new(question, "count", json_integer(count));
}

static bool run_rounds(hunter *self, double deadline, double until) {
    bool sound = hunter_prepare(self);
    do {
        sound = sound && hunter_round(self);
    } while (sound && (double)self->state->screened < until && clock_seconds() < deadline);
    return sound;
}

static bool run_slice(hunter *self, double seconds, double until) {
    double began = clock_seconds();
    /* A search of so many points must not depend on the clock. */
    bool repeatable =
        isfinite(until) && hunt_input_count(self->rule.function, self->rule.type) == 0;
    bool sound = hunt_is_surveyed(self->state) ? run_rounds(self, began + seconds, until)
                                               : survey(self, repeatable);
    self->state->seconds += clock_seconds() - began;
    return sound;
}

json_t *hunt_or_evaluate(const point_family *kin, const json_t *question, trial *run) {
    point_call call;
    if (!points_question_read(question, run, kin, &call)) {
        return NULL;
    }
    const json_t *points = json_object_get(question, "points");
    if (json_object_get(question, "hunt") == NULL) {
        return points_answer(&call, points);
    }
    hunter self = {run, kin, run->scratch(run, 1, sizeof(hunt_state)), points,
                   .rule = point_rule_default(call.function, call.type)};
    if (self.state == NULL ||
        !hunt_state_from_json(json_object_get(question, "hunt"), self.state)) {
        verdict_error(run->verdict, "the worker is from another build of assay");
        return NULL;
    }
    self.rule.limit = self.state->limit;
    if (json_object_get(question, "first") != NULL) {
        return suspects_try(&self, field_integer(question, "first"),
                            field_integer(question, "count"));
    }
    return run_slice(&self, field_number(question, "seconds"), field_number(question, "until"))
               ? hunt_state_to_json(self.state)
               : NULL;
}

static point_group group_of(const hunt_find *find, uint64_t count) {
    return (point_group){find->found ? (int64_t)count : 0, find->error, find->at, find->got,
                         find->want};
}

void hunt_check_all(const point_family *kin, point_rule rule, trial *run) {
    hunter self = {run, kin, run->scratch(run, 1, sizeof(hunt_state)), .rule = rule};
    if (self.state == NULL) {
        return;
    }
    hunt_state *state = memset(self.state, 0, sizeof *self.state);
    if (!survey(&self, false) ||
        !run_rounds(&self, INFINITY, (double)hunt_input_count(rule.function, rule.type))) {
        return;
    }
    /* The screen counts the points over the limit, but does not tell their kinds apart. */
    point_tally tally = {.all = group_of(hunt_worst(state), state->screened), .worst_only = true};
    for (int failure = 0; failure < POINT_FAILURE_COUNT; failure++) {
        tally.failed[failure] =
            group_of(&state->failed[failure], state->beyond > 0 ? state->beyond : 1);
    }
    point_tally_report(&tally, &self.rule, run->verdict);
}
