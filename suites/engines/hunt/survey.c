#include "suites/engines/hunt/survey.h"

#include "suites/engines/accuracy/check.h"
#include "suites/engines/accuracy/question.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 1024, FEWEST_BOXES = 4 };

static const double longest_call = 1;

int64_t survey_size(const point_family *kin, const math_function *function, size_t start_count) {
    /* Rounds are powers of two, so only this call has a tail past the last whole vector. */
    return (kin->grid_size("special", function) + (int64_t)start_count + SAMPLES) | 63;
}

point survey_point(const hunter *self, int64_t index) {
    const point_rule *rule = &self->rule;
    int64_t special = self->kin->grid_size("special", rule->function);
    if (index >= special && (size_t)(index - special) < json_array_size(self->starts)) {
        return points_item(self->starts, (size_t)(index - special));
    }
    return self->kin->region_point(index < special ? "special" : "mixed", rule->function,
                                   rule->type, self->run->seed, index);
}

static void judge_all(hunter *self, const point_call *call, const point *points,
                      const result_block *block) {
    point_rule_follow_promises(&self->rule, self->run);
    char *limit = point_rule_limit_text(&self->rule);
    snprintf(self->state->limit_text, sizeof self->state->limit_text, "%s", limit);
    free(limit);
    for (int64_t i = 0; i < call->size; i++) {
        point got = result_block_point(block, i);
        truth want = function_truth(self->rule.function, self->rule.type, &points[i]);
        judgement judged = judge_point(&self->rule, &points[i], &want, &got);
        point_call_note_poison(call, block, i, &judged);
        hunt_record(self->state, &points[i], &got, &want, &judged);
        hunt_follow(self->state, &points[i], judged.counts ? judgement_error(&judged) : 0);
    }
}

/* Both counts are powers of two, so that a sweep's rounds tile the inputs. */
static void size_rounds(const hunter *self, double seconds_per_point) {
    hunt_state *state = self->state;
    size_t bytes = self->rule.type->component->size;
    state->screened_on_gpu = self->run->on_gpu && bytes == 4;
    state->box_points = state->screened_on_gpu ? 8192 : 256;
    state->boxes = state->screened_on_gpu ? 4096 : bytes == 2 ? 256 : 1024;
    /* A small call on a GPU says little of what a large one costs. */
    while (!self->run->on_gpu && state->boxes > FEWEST_BOXES &&
           state->boxes * state->box_points * seconds_per_point > longest_call) {
        state->boxes /= 2;
    }
}

bool survey(hunter *self, bool at_full_size) {
    trial *run = self->run;
    point_call call = hunter_call(
        self, survey_size(self->kin, self->rule.function, json_array_size(self->starts)));
    point *points = run->scratch(run, call.size, sizeof *points);
    for (int64_t i = 0; points != NULL && i < call.size; i++) {
        points[i] = survey_point(self, i);
    }
    result_block block;
    if (points == NULL || !point_call_evaluate(&call, points, call.size, &block)) {
        return false;
    }
    judge_all(self, &call, points, &block);
    size_rounds(self, at_full_size ? 0 : call.seconds / (double)call.size);
    return true;
}
