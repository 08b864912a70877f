/* What became of one case. */
#ifndef CORE_VERDICT_H
#define CORE_VERDICT_H

#include "core/problem.h"

#include <jansson.h>
#include <stdint.h>

typedef enum result_status {
    RESULT_PASS,
    RESULT_FAIL,
    RESULT_CRASH,
    RESULT_TIMEOUT,
    RESULT_SKIP,
    RESULT_ERROR, /* assay could not do the job; says nothing about the target */
    RESULT_STATUS_COUNT
} result_status;

const char *result_status_name(result_status status);

/* RESULT_STATUS_COUNT for a name that is none of them. */
result_status result_status_find(const char *name);

/* One way in which a case failed. All but `kind` is optional; the strings are copied. */
typedef struct finding {
    const char *kind; /* lower case with hyphens; known findings match on it */
    const char *input;
    const char *got;
    const char *want;
    const char *unit; /* of `error`, such as "ulp"; NULL if the error has no size */
    double error;
    double share; /* of the case's points or outputs that fail this way; 0 means all */
} finding;

/* A finding outranks an error, an error a skip, and a skip a pass. A verdict with none of them,
 * in which nothing was compared, is an error. Start from {0}. */
typedef struct verdict {
    json_t *findings;
    json_t *metrics;
    json_t *notes;
    char *skip_reason;
    char *error_reason;
    int64_t compared;
    uint64_t digest;
    bool has_digest;
} verdict;

/* Counts values that were compared with the reference, whether or not they agreed. */
void verdict_compared(verdict *judged, int64_t count);

/* These three return false. A verdict keeps one finding of each kind: the first, or a later one
 * with a larger error. */
PRINTF_LIKE(3) bool verdict_fail(verdict *judged, const finding *found, const char *format, ...);
PRINTF_LIKE(2) bool verdict_skip(verdict *judged, const char *format, ...);
PRINTF_LIKE(2) bool verdict_error(verdict *judged, const char *format, ...);

/* Named figures and texts for the record. A later one replaces an earlier one of its name. */
void verdict_metric(verdict *judged, const char *name, double value);
void verdict_series(verdict *judged, const char *name, const double *values, size_t count);
PRINTF_LIKE(3) void verdict_note(verdict *judged, const char *name, const char *format, ...);

/* Adds output to the digest. Give only output whose bits should repeat from run to run, in pieces
 * that do not depend on the machine. */
void verdict_digest(verdict *judged, const void *bytes, size_t count);

result_status verdict_status(const verdict *judged);

/* The verdict's members of a result in the record, as a new object. */
json_t *verdict_to_json(const verdict *judged);

void verdict_free(verdict *judged);

#endif
