/* Reading and writing results.jsonl, whose format is in docs/records.md. Lines stay JSON objects,
 * so that members added later pass through merges untouched. */
#ifndef REPORTS_RECORD_RECORD_H
#define REPORTS_RECORD_RECORD_H

#include "reports/record/score.h"

#include <jansson.h>
#include <stdio.h>

#define RECORD_FORMAT "assay-record"
#define RECORD_FILE "results.jsonl"
enum { RECORD_VERSION = 1 };

/* Streams a record. Every result that it gives has an id and a valid status, and valid timing if
 * it has any. */
typedef struct record_reader {
    json_t *header;
    json_t *footer;   /* once the results are exhausted; NULL if the run did not end in order */
    size_t results;   /* given so far */
    long whole_bytes; /* up to the end of the last result given, or of the header */
    char *path;
    FILE *file;
    char *line;
    size_t capacity;
    size_t line_number;
} record_reader;

/* `place` is a record or the folder that holds one. Close the reader even if this fails. */
bool record_open(record_reader *reader, const char *place, problem *why);

/* Sets `result` to a new reference, or to NULL at the end. */
bool record_next(record_reader *reader, json_t **result, problem *why);

/* At the end: whether the run ended in order, with all its planned results. */
bool record_is_complete(const record_reader *reader);

/* At the end: why the run did not do all of its job, as a new array. */
json_t *record_troubles(const record_reader *reader, const score *counted);

void record_close(record_reader *reader);

/* The header's entry for the target and device of a result, or NULL. */
const json_t *record_target_of(const json_t *header, const json_t *result);

/* Appends a line and flushes it. */
bool record_append(FILE *file, const char *path, const json_t *line, problem *why);

#endif
