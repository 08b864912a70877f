/* A case's result while the case is being checked. */
#ifndef CORE_VERDICT_H
#define CORE_VERDICT_H

#include "core/result.h"

#include <stdint.h>

/* Start from {0}. */
typedef struct verdict {
    case_result result;
    int64_t compared;
    uint64_t digest;
    bool has_digest;
} verdict;

/* Counts values that were compared with the reference, whether or not they agreed. */
void verdict_compared(verdict *judged, int64_t count);

/* These three return false. result_fail and result_mark say which of several is kept. */
PRINTF_LIKE(3) bool verdict_fail(verdict *judged, const finding *found, const char *format, ...);
PRINTF_LIKE(2) bool verdict_skip(verdict *judged, const char *format, ...);
PRINTF_LIKE(2) bool verdict_error(verdict *judged, const char *format, ...);

/* Named figures and texts for the record. A later one replaces an earlier one of its name. A metric
 * that core/metric.c does not declare makes the case an error. */
void verdict_metric(verdict *judged, const char *name, double value);
void verdict_series(verdict *judged, const char *name, const double *values, size_t count);
PRINTF_LIKE(3) void verdict_note(verdict *judged, const char *name, const char *format, ...);

/* Adds output to the digest. Give only output whose bits should repeat from run to run, in pieces
 * that do not depend on the machine. */
void verdict_digest(verdict *judged, const void *bytes, size_t count);

/* A pass in which nothing was compared is an error. */
result_status verdict_status(const verdict *judged);

/* Ends the verdict, and gives its result as a new object. */
json_t *verdict_conclude(verdict *judged);

void verdict_free(verdict *judged);

#endif
