/* What became of one case, as the worker sends it and the record holds it (docs/records.md). */
#ifndef CORE_RESULT_H
#define CORE_RESULT_H

#include "core/metric.h"
#include "core/problem.h"

#include <jansson.h>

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

/* What a known finding is, from the mildest to the gravest. */
typedef enum known_nature {
    NATURE_DOCUMENTED, /* the library says that it does this */
    NATURE_POLICY,     /* it departs from a standard of assay's that the library does not claim */
    NATURE_UNSTATED,
    NATURE_DEFECT, /* wrong by the library's own documentation, or by plain arithmetic */
    NATURE_COUNT
} known_nature;

/* NULL is the name of NATURE_UNSTATED, which any other text gives too. */
const char *known_nature_name(known_nature nature);
known_nature known_nature_named(const char *name);

/* One way in which a case failed. All but `kind` is optional. */
typedef struct finding {
    const char *kind; /* lower case with hyphens; known findings match on it */
    const char *input;
    const char *got;
    const char *want;
    const char *unit; /* of `error`, such as "ulp"; NULL if the error has no size */
    double error;
    double share; /* of the case's points or outputs that fail this way; 0 means all */
    const char *message;
} finding;

typedef struct measurement {
    const declared_metric *metric;
    double *values; /* one, unless the metric is an array */
    size_t count;
} measurement;

/* What a case's speed is given in, beside bytes a second. */
typedef enum timing_rate {
    RATE_ITEMS,
    RATE_BYTES, /* nothing else */
    RATE_FLOPS  /* its items are floating-point operations */
} timing_rate;

/* The samples of one fresh process, in seconds. */
typedef struct timed_round {
    double *samples;
    size_t count;
    size_t dropped;
    double control;
} timed_round;

typedef struct case_timing {
    double bytes;
    double items;
    timing_rate rate;
    bool compute_bound; /* or bound by contention: it is not expected to near the ceiling */
    bool warm;
    bool held;
    double ceiling;
    double copy_ceiling;
    timed_round *rounds;
    size_t round_count;
} case_timing;

/* Start from {0}, which is a pass. A text is NULL where it does not apply, and otherwise comes from
 * result_keep. */
typedef struct case_result {
    const char *id;
    int device;
    const char *variant;
    result_status status; /* set only by result_mark */
    const char *reason;
    finding *findings;
    size_t finding_count;
    measurement *metrics;
    size_t metric_count;
    json_t *notes; /* these two are texts by name, or NULL */
    json_t *promises;
    const char *digest;
    case_timing timing;
    double seconds;
    const char *output;
    const char *known;
    const char *nature; /* of the known finding, by name */
    const char *fixed;
    const char *shrunk;
    const char *replay;
    const char *replay_note; /* whether it was tried, and what it needs */
    json_t *source; /* what it was decoded from, with any members that a newer assay added */
    json_t *kept;
} case_result;

/* A copy in valid UTF-8 that lasts as long as the result. NULL gives NULL. */
const char *result_keep(case_result *result, const char *source);

/* Changes the status, unless the present one is as grave: a crash or a timeout outranks a failure,
 * that an error, that a skip, and that a pass. `reason` is for a skip or an error. */
void result_mark(case_result *result, result_status status, const char *reason);

/* Adds a copy of the finding. A result keeps one of each kind: the first, or a later one with a
 * larger error. */
void result_fail(case_result *result, const finding *found);

#define KIND_UNJOINED_WORK "unjoined-work"

/* Says that repeats of a case gave other bits, which nothing forbade. */
#define NOTE_BITS_VARY "bits_vary"
/* Lines that the target printed as warnings, for the first time in the run. */
#define NOTE_WARNINGS "warnings"
#define NOTE_REMARK "remark" /* no failure, but news to the target's author */
#define NOTE_DUMP "dump"     /* the folder that holds a failure's tensors, or why there is none */

/* A later note or measurement replaces an earlier one of its name. */
void result_note(case_result *result, const char *name, const char *note);
void result_measure(case_result *result, const declared_metric *metric, const double *values,
                    size_t count);

/* Adds a copy of the round. */
void result_add_round(case_result *result, const timed_round *round);
void result_drop_timing(case_result *result);

/* A failure, crash or timeout, known or not. */
static inline bool result_failed(const case_result *result) {
    return result->status >= RESULT_FAIL && result->status <= RESULT_TIMEOUT;
}

/* One that no known finding covers. */
static inline bool result_is_finding(const case_result *result) {
    return result_failed(result) && result->known == NULL;
}

static inline bool result_is_timed(const case_result *result) {
    return result->status == RESULT_PASS && result->timing.round_count > 0;
}

/* Its first finding; without any, one that is all NULL. */
finding result_first_finding(const case_result *result);

/* NaN if it was not measured, or is an array. */
double result_metric(const case_result *result, const declared_metric *metric);

/* A new object, and a new array of its findings alone or NULL. */
json_t *result_encode(const case_result *result);
json_t *result_encode_findings(const case_result *result);

/* Gives NULL, or what is wrong with the object. Free the result in either case. */
const char *result_decode(case_result *result, json_t *source);

void result_free(case_result *result);

#endif
