/* Figures and facts derived from one result of a record. */
#ifndef REPORTS_RECORD_RESULT_H
#define REPORTS_RECORD_RESULT_H

#include "core/verdict.h"

result_status result_status_of(const json_t *result);

/* A failure, crash or timeout, known or not. */
bool result_failed(const json_t *result);

/* One that no known finding covers. */
bool result_is_finding(const json_t *result);

/* Turns a pass into a failure that the worker could not have seen. */
PRINTF_LIKE(3)
void result_add_failure(json_t *result, const finding *found, const char *format, ...);

/* The id less its target. */
const char *result_case_name(const json_t *result);

/* "id device variant", which is unique in a record, for the caller to free. */
char *result_key(const json_t *result);

/* What went wrong, in lines that all end in a newline, for the caller to free. Not escaped. */
char *result_explanation(const json_t *result);

/* The median of one round's samples. */
double round_seconds(const json_t *round);

/* The median of the rounds' medians; NaN for a result without timing. */
double result_seconds(const json_t *result);

#endif
