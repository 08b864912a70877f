/* A run's failures by operation and kind, and its skips by reason. Start from {0}. */
#ifndef REPORTS_RECORD_BREAKDOWN_H
#define REPORTS_RECORD_BREAKDOWN_H

#include "core/result.h"

typedef struct breakdown {
    json_t *failures;
    json_t *skips;
} breakdown;

/* Known failures are left out, and a case with several kinds of failure counts under each. */
void breakdown_add(breakdown *groups, const case_result *result);

/* Lines that all end in a newline, with the largest groups first, for the caller to free. They are
 * not escaped. */
char *breakdown_lines(const breakdown *groups);

void breakdown_free(breakdown *groups);

#endif
