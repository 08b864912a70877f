/* How a hunt starts: MPFR alone judges the special values, a sample of the regions, and the stored
 * worst cases. */
#ifndef SUITES_ENGINES_HUNT_SURVEY_H
#define SUITES_ENGINES_HUNT_SURVEY_H

#include "suites/engines/hunt/round.h"

int64_t survey_size(const point_family *kin, const math_function *function, size_t start_count);

/* Thread-safe. */
point survey_point(const hunter *self, int64_t index);

/* Also settles the size of the rounds: smaller for a slow target, unless `at_full_size`. */
bool survey(hunter *self, bool at_full_size);

#endif
