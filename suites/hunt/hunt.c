#include "suites/hunt/hunt.h"

#include "core/clock.h"
#include "core/fields.h"
#include "suites/accuracy/check.h"
#include "suites/accuracy/question.h"
#include "suites/accuracy/tally.h"
#include "suites/hunt/round.h"

#include <stdio.h>
#include <stdlib.h>

enum { SURVEY_SAMPLES = 1024 };

uint64_t hunt_input_count(const math_function *function, const dtype *type) {
    bool few = type->kind == KIND_FLOAT && type->size <= 4 && function->inputs.count == 1;
    return few ? UINT64_C(1) << (8 * type->size) : 0;
}

void hunt_question(json_t *question, const hunt_state *state, double seconds, double points) {
    json_object_set_new(question, "hunt", hunt_state_to_json(state));
    field_set_number(question, "seconds", seconds);
    field_set_number(question, "until", points);
}

static point survey_point(const hunter *self, const json_t *starts, int64_t special,
                          int64_t index) {
    const point_rule *rule = &self->rule;
    if (index >= special + SURVEY_SAMPLES) {
        return points_item(starts, (size_t)(index - special - SURVEY_SAMPLES));
    }
    return self->kin->region_point(index < special ? "special" : "mixed", rule->function,
                                   rule->type, self->run->seed, index);
}

static void judge_survey(hunter *self, const point *points, int64_t count,
                         const result_block *block) {
    point_rule_follow_promises(&self->rule, self->run);
    char *limit = point_rule_limit_text(&self->rule);
    snprintf(self->state->limit_text, sizeof self->state->limit_text, "%s", limit);
    free(limit);
    for (int64_t i = 0; i < count; i++) {
        point got = result_block_point(block, i);
        truth want = function_truth(self->rule.function, self->rule.type, &points[i]);
        judgement judged = judge_point(&self->rule, &points[i], &want, &got);
        hunt_record(self->state, &points[i], &got, &want, &judged);
        hunt_follow(self->state, &points[i], judged.counts ? judgement_error(&judged) : 0);
    }
}

/* Judges the special values, a sample of the regions and the given starts by MPFR alone. */
static bool survey(hunter *self, const json_t *starts) {
    trial *run = self->run;
    int64_t special = self->kin->grid_size("special", self->rule.function);
    point_call call = {.run = run,
                       .family = self->kin->name,
                       .function = self->rule.function,
                       .type = self->rule.type,
                       .size = special + SURVEY_SAMPLES + (int64_t)json_array_size(starts)};
    point *points = run->scratch(run, call.size, sizeof *points);
    for (int64_t i = 0; points != NULL && i < call.size; i++) {
        points[i] = survey_point(self, starts, special, i);
    }
    result_block block;
    if (points == NULL || !point_call_once(&call, points, &block)) {
        return false;
    }
    judge_survey(self, points, call.size, &block);
    return true;
}

static bool run_slice(hunter *self, const json_t *starts, double seconds, double until) {
    hunt_state *state = self->state;
    double began = clock_seconds();
    uint64_t inputs = hunt_input_count(self->rule.function, self->rule.type);
    self->in_order = inputs > 0;
    until = self->in_order ? fmin(until, (double)inputs) : until;
    bool sound = (state->rounds > 0 || survey(self, starts)) && hunter_prepare(self);
    do {
        sound = sound && hunter_round(self);
    } while (sound && (double)state->screened < until && clock_seconds() - began < seconds);
    state->seconds += clock_seconds() - began;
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
    hunter self = {run, kin, run->scratch(run, 1, sizeof(hunt_state)),
                   .rule = point_rule_default(call.function, call.type)};
    if (self.state == NULL ||
        !hunt_state_from_json(json_object_get(question, "hunt"), self.state)) {
        verdict_error(run->verdict, "the worker is from another build of assay");
        return NULL;
    }
    self.rule.limit = self.state->limit;
    return run_slice(&self, points, field_number(question, "seconds"),
                     field_number(question, "until"))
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
    if (!run_slice(&self, NULL, INFINITY, INFINITY)) {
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
