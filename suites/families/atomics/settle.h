/* Checks an atomics case from a table and fills in the counts that it leaves out. */
#ifndef SUITES_FAMILIES_ATOMICS_SETTLE_H
#define SUITES_FAMILIES_ATOMICS_SETTLE_H

#include "suites/family.h"

settlement atomics_settle(test_case *subject, problem *why);

#endif
