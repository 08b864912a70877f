/* The operation `script`: any sequence of calls, with the status of each. */
#ifndef SUITES_FAMILIES_RNG_SCRIPT_H
#define SUITES_FAMILIES_RNG_SCRIPT_H

#include "suites/family.h"

bool settle_script(test_case *subject, problem *why);
void check_script(const test_case *subject, trial *run);

#endif
