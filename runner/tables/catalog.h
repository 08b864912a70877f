/* Finds the tables that a SUITE on the command line stands for. */
#ifndef RUNNER_TABLES_CATALOG_H
#define RUNNER_TABLES_CATALOG_H

#include "core/text.h"
#include "runner/tables/table.h"

/* A suite is a family (its bundled tables, less the perf ones), a bundled table (that name in every
 * family) or a path. No suites means every family. The cases borrow the suites' strings. */
bool catalog_load(case_list *list, word_list suites, problem *why);

/* Whether a suite is a name, and not a path. */
bool catalog_is_bundled(const char *suite);

#endif
