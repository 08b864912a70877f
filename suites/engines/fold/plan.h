/* All that is known about a case while it is checked, and the rows that its judge is shown. */
#ifndef SUITES_ENGINES_FOLD_PLAN_H
#define SUITES_ENGINES_FOLD_PLAN_H

#include "suites/engines/fold/source.h"

typedef enum ruling_kind {
    RULED_RIGHT,
    RULED_OPEN, /* the target's promises leave this output unspecified */
    RULED_WRONG_VALUE,
    RULED_INACCURATE,
    RULED_INDEX_RANGE,
    RULED_WRONG_INDEX,
    RULED_WRONG_TIE,
    RULED_KINDS
} ruling_kind;

typedef struct ruling {
    ruling_kind kind;
    bool any_nan;     /* right as any NaN would be, the poison included */
    double error;     /* in ulp, which for integers is 1; a wrong index has no size */
    double allowed;   /* in ulp */
    const char *hint; /* static; the promise that would make a failure lawful */
} ruling;

/* An element written over the data for one call. */
typedef struct mark {
    int64_t index;
    scalar value;
} mark;

typedef struct row {
    int64_t output;
    const source *data;
    const mark *marks; /* if there are any, they alone decide the result */
    int mark_count;
    scalar start[2]; /* the init or the output's old value, by part, if the plan has one */
    fold truth;      /* includes the start */
} row;

typedef struct plan plan;

/* A family's part. Both functions are called from many threads. */
typedef struct arbiter {
    ruling (*judge)(const plan *check, const row *subject, const void *got);
    /* The correctly rounded result; false if there is none. */
    bool (*want)(const plan *check, const row *subject, element *wanted);
} arbiter;

/* Parts of a plan point at each other, so it is never copied. */
struct plan {
    geometry shape;
    source data;
    view output;
    uint64_t seed;
    void *values;
    bool has_init;
    bool accumulates;
    element init;

    const arbiter *referee;
    const void *rules; /* the referee's */

    trial *run;
    int input_handle;
    int output_handle;
    bool digests; /* the output's bits should be the same in every run */
};

/* Of a settled case without `random`. Each start needs a plan_end. */
void plan_start(plan *check, const test_case *subject, fold_op op, const dtype *result,
                uint64_t seed);
void plan_end(plan *check);

static inline bool plan_has_start(const plan *check) {
    return check->has_init || check->accumulates;
}

/* What the output at a storage position holds before a call that accumulates. */
scalar plan_old_output(const plan *check, int64_t position, int part);

/* Starts a row's truth from its start value and its marks. Each needs a fold_end. */
void row_start(row *subject, const plan *check);

/* Adds the row's elements with indices from `first` up to `end` to a fold: the reference's walk. */
void row_gather(const row *subject, int64_t first, int64_t end, fold *truth);

/* The same walk for `count` whole rows that fit one batch together: their elements, by part. */
void rows_make_short(const source *data, int64_t first_output, int count,
                     scalar values[2][BATCH_SIZE]);

/* The element that the target saw at an index. */
element row_element(const row *subject, int64_t index);

#endif
