/* Known findings: failures that are expected, within ceilings. See docs/known-findings.md. */
#ifndef RUNNER_TABLES_KNOWN_H
#define RUNNER_TABLES_KNOWN_H

#include "core/result.h"
#include "runner/tables/table.h"

/* Adds the rows of a file, or of all the bundled files if `source` is "bundled", to the array
 * `rows`. Each has its keys as in the file, with `id` and `kind` as arrays, and `origin`. */
bool known_load(json_t *rows, const char *source, problem *why);

/* Marks a result of `target`, an entry of the record's header, as `known` or `fixed`. A fixed
 * finding of a user's file makes the result a failure, so that the file stays true. */
void known_apply(const json_t *rows, const json_t *target, case_result *result);

/* The first of a user's rows whose witness is none of the cases, although they hold others of the
 * row, or NULL. Such a witness is probably misspelt, and could never be reported as fixed. */
const json_t *known_find_absent_witness(const json_t *rows, const case_list *list);

#endif
