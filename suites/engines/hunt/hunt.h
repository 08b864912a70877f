/* The search for a function's worst error. A screen nominates points, and only MPFR decides. */
#ifndef SUITES_ENGINES_HUNT_HUNT_H
#define SUITES_ENGINES_HUNT_HUNT_H

#include "suites/engines/accuracy/points.h"
#include "suites/engines/hunt/state.h"

/* The length through which a find is repeated to replay it: a target may well compute the body of a
 * tensor in another way than a short one or its tail. */
enum { HUNT_REPLAY_SIZE = 4099 };

/* Makes a question from points_question ask for the next slice of a hunt instead: the first pass,
 * which takes the question's points, or rounds for about `seconds` and until `points` have been
 * screened in all. The answer is the new state. */
void hunt_question(json_t *question, const hunt_state *state, double seconds, double points);

/* How many points the hunt's next step has, be it the first pass or a round. */
int64_t hunt_step_size(const hunt_state *state, const point_family *kin,
                       const math_function *function, size_t start_count);

/* Makes it ask instead for a call on `count` points of that step, so that the supervisor can find
 * by halving which input makes the target crash, hang or break a guard. The answer is the first. */
void hunt_suspects_question(json_t *question, const hunt_state *state, int64_t first,
                            int64_t count);

/* A family's `answer`, for any of these questions. */
json_t *hunt_or_evaluate(const point_family *kin, const json_t *question, trial *run);

/* A family's `check` of every input. */
void hunt_check_all(const point_family *kin, point_rule rule, trial *run);

#endif
