/* Ways of reading a record that several reports share. */
#ifndef REPORTS_RECORD_READING_H
#define REPORTS_RECORD_READING_H

#include "reports/record/record.h"

/* For loops: releases `result`, which starts as NULL, and sets it to the next one. False at the
 * end, and on an error, which clears `sound`. */
bool record_each(record_reader *reader, json_t **result, bool *sound, problem *why);

/* At the end: record_is_complete, with the cause as a problem. */
bool record_require_complete(const record_reader *reader, problem *why);

/* A new reference, or NULL. */
json_t *record_read_header(const char *place, problem *why);

#endif
