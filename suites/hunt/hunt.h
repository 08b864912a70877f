/* The search for a function's worst error. A screen nominates points, and only MPFR decides. */
#ifndef SUITES_HUNT_HUNT_H
#define SUITES_HUNT_HUNT_H

#include "suites/accuracy/point_family.h"
#include "suites/hunt/state.h"

/* How many inputs the function has, if they are few enough to try them all; else 0. */
uint64_t hunt_input_count(const math_function *function, const dtype *type);

/* Makes a question from points_question ask for the next slice of a hunt instead, of about
 * `seconds` and until `points` have been screened in all. The question's points are where the hunt
 * starts, and matter only in the first slice. The answer is the new state. */
void hunt_question(json_t *question, const hunt_state *state, double seconds, double points);

/* A family's `answer`, for either kind of question. */
json_t *hunt_or_evaluate(const point_family *kin, const json_t *question, trial *run);

/* A family's `check` of every input. */
void hunt_check_all(const point_family *kin, point_rule rule, trial *run);

#endif
