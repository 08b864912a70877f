#include "suites/engines/hunt/suspects.h"

#include "suites/engines/accuracy/operands.h"
#include "suites/engines/accuracy/question.h"
#include "suites/engines/hunt/host_screen.h"
#include "suites/engines/hunt/hunt.h"
#include "suites/engines/hunt/survey.h"

typedef struct suspects {
    const hunter *self;
    int64_t first, count;
    int operand;
} suspects;

static point point_of_step(const hunter *self, int64_t index) {
    int64_t box_points = self->state->box_points;
    return box_points == 0
               ? survey_point(self, index)
               : screen_point(&self->job, self->rule.type, self->boxes, (int)(index / box_points),
                              (uint32_t)(index % box_points));
}

static void fill_chunk(void *context, int64_t first, int64_t count, void *chunk) {
    const suspects *held = context;
    const point_rule *rule = &held->self->rule;
    const dtype *type = operand_dtype(rule->function->inputs, rule->type);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++) {
        point at = point_of_step(held->self, held->first + (first + i) % held->count);
        operand_store(type, &at, held->operand, (char *)chunk + (size_t)i * type->size);
    }
}

/* A round's points can be too many to hold. */
static bool try_of_round(point_call *call, suspects held) {
    trial *run = call->run;
    bool sound = point_call_open(call) && run->allocate(run);
    for (; sound && held.operand < call->function->inputs.count; held.operand++) {
        sound = run->fill(run, call->inputs[held.operand], fill_chunk, &held);
    }
    return sound && run->call(run);
}

static bool try_of_survey(point_call *call, suspects held) {
    point *points = call->run->scratch(call->run, held.count, sizeof *points);
    for (int64_t i = 0; points != NULL && i < held.count; i++) {
        points[i] = point_of_step(held.self, held.first + i);
    }
    result_block ignored;
    return points != NULL && point_call_evaluate(call, points, held.count, &ignored);
}

json_t *suspects_try(hunter *self, int64_t first, int64_t count) {
    bool surveyed = hunt_is_surveyed(self->state);
    if (surveyed) {
        if (!hunter_plan(self)) {
            return NULL;
        }
        hunter_choose_boxes(self);
    }
    point_call call = hunter_call(self, count > HUNT_REPLAY_SIZE ? count : HUNT_REPLAY_SIZE);
    suspects held = {self, first, count, 0};
    if (count > 0 && !(surveyed ? try_of_round : try_of_survey)(&call, held)) {
        return NULL;
    }
    point at = point_of_step(self, first);
    return points_list(&at, 1);
}
