/* The request to evaluate a function on a target, and its answer: both ends of family.answer. */
#ifndef SUITES_ACCURACY_QUESTION_H
#define SUITES_ACCURACY_QUESTION_H

#include "reference/function.h"
#include "suites/trial.h"

typedef const math_function *function_finder(const char *name, problem *why);

/* A new question about `count` points, at least one. */
json_t *points_question(const math_function *function, const dtype *type, const point *points,
                        size_t count);

/* In the worker: the target's results as a new value, or NULL with the cause in the verdict. */
json_t *points_answer(const json_t *question, trial *run, const char *family,
                      function_finder *find);

/* The point at `index` of an answer. */
point points_item(const json_t *points, size_t index);

#endif
