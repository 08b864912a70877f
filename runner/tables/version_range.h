/* Version ranges such as ">=3.0 <3.1", "3.0.1" and "*". */
#ifndef RUNNER_TABLES_VERSION_RANGE_H
#define RUNNER_TABLES_VERSION_RANGE_H

#include "core/problem.h"

/* Every term must hold. A term compares as many numbers as it has, so "3.0" and "<=3.0" both hold
 * 3.0.7. A term without an operator also holds exactly its own text. */
bool version_range_holds(const char *range, const char *version);

bool version_range_check(const char *range, problem *why);

#endif
