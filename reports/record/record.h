/* Reading and writing results.jsonl, whose format is in docs/records.md. */
#ifndef REPORTS_RECORD_RECORD_H
#define REPORTS_RECORD_RECORD_H

#include "reports/record/score.h"

#include <stdio.h>

#define RECORD_FORMAT "assay-record"
#define RECORD_FILE "results.jsonl"
enum { RECORD_VERSION = 1 };

/* Streams a record. Every result that it gives has an id. */
typedef struct record_reader {
    json_t *header;
    json_t *footer;   /* once the results are exhausted; NULL if the run did not end in order */
    score counted;    /* of the results given so far */
    bool sound;       /* false after an error, which `why` has */
    long whole_bytes; /* up to the end of the last result given, or of the header */
    char *path;
    size_t line_number;
    case_result result;
    bool regressed;            /* it passed, and fails only by a gate's verdict */
    json_t *regressions;       /* an array of them for each result's key, or NULL */
    const gate_verdict *later; /* or NULL */
    problem *why;
    FILE *file;
} record_reader;

/* `place` is a record or the folder that holds one. Close the reader even if this fails. */
bool record_open(record_reader *reader, const char *place, problem *why);

/* The same for a report: a result that a gate objected to comes as a failure. The gates are the
 * run's own, whose verdict is in the footer, and `later`, which is borrowed and may be NULL. */
bool record_open_judged(record_reader *reader, const char *place, const gate_verdict *later,
                        problem *why);

/* The next result, which lasts until the next call; NULL at the end and after an error. */
case_result *record_next(record_reader *reader);

/* Gives `sound`. */
bool record_close(record_reader *reader);

/* At the end: whether the run ended in order, with all its planned results. The second makes it an
 * error if not. */
bool record_is_complete(const record_reader *reader);
bool record_require_complete(record_reader *reader);

/* At the end: why the run did not do all of its job, as a new array. */
json_t *record_troubles(const record_reader *reader);

/* At the end: the exit code that the run deserves. */
outcome record_outcome(const record_reader *reader);

/* A new reference, or NULL. */
json_t *record_read_header(const char *place, problem *why);

/* The header's entry for the target and device of a result, or NULL. */
const json_t *record_target_of(const json_t *header, const case_result *result);

/* Whether any target of the record ran on more than one device. */
bool record_spans_devices(const json_t *header);

/* Appends a line and flushes it. */
bool record_append(FILE *file, const char *path, const json_t *line, problem *why);

/* The id less its target. */
const char *result_case_name(const case_result *result);

/* `stem`, which is the id or a part of it, then "/device=N" if asked for, and "/variant=V" unless
 * that is machine code. With the whole id and the device it is unique in a record. For the caller
 * to free. */
char *result_title(const char *stem, const case_result *result, bool with_device);

#endif
