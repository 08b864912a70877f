/* The request to evaluate a function on a target, and its answer: both ends of family.answer. */
#ifndef SUITES_ENGINES_ACCURACY_QUESTION_H
#define SUITES_ENGINES_ACCURACY_QUESTION_H

#include "suites/engines/accuracy/call.h"
#include "suites/engines/accuracy/point_family.h"

/* A new question about `count` points. */
json_t *points_question(const math_function *function, const dtype *type, const point *points,
                        size_t count);

/* In the worker, where a failure leaves its cause in the verdict: the call that a question asks
 * for, and the target's results for its "points", as a new value. */
bool points_question_read(const json_t *question, trial *run, const point_family *kin,
                          point_call *call);
json_t *points_answer(point_call *call, const json_t *list);

/* Points as a new list, and the one at `index` of a list, such as an answer. */
json_t *points_list(const point *points, size_t count);
point points_item(const json_t *points, size_t index);

#endif
