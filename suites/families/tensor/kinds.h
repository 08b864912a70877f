/* The kinds of data: what each makes of a line of normal numbers. */
#ifndef SUITES_FAMILIES_TENSOR_KINDS_H
#define SUITES_FAMILIES_TENSOR_KINDS_H

#include "core/dtype.h"
#include "reference/draws.h"

#define TENSOR_DATA_KINDS                                                                          \
    "normal exact uniform negative large huge tiny wide offset constant ramp spike outliers "      \
    "masked inf nan mixed"

/* In the order of those names. From DATA_MASKED to DATA_NAN, the values are not all finite. */
enum {
    DATA_NORMAL,
    DATA_EXACT,
    DATA_UNIFORM,
    DATA_NEGATIVE,
    DATA_LARGE,
    DATA_HUGE,
    DATA_TINY,
    DATA_WIDE,
    DATA_OFFSET,
    DATA_CONSTANT,
    DATA_RAMP,
    DATA_SPIKE,
    DATA_OUTLIERS,
    DATA_MASKED,
    DATA_INF,
    DATA_NAN,
    DATA_MIXED,
    DATA_KIND_COUNT
};

int data_kind_named(const char *name);
const char *data_kind_name(int kind);

/* Consecutive elements of one line. */
typedef struct data_run {
    const dtype *type;
    bool may_be_special; /* infinite or NaN */
    /* If not 0, this is one of several leading inputs, which stays normal in each line whose number
     * leaves this remainder by 3: so each is also hostile alone. */
    int turn;
    uint64_t key, line_key;
    int64_t line, length;
    int64_t index, position; /* of the first element, in the tensor and in the line */
    int64_t count;
    double *values;
} data_run;

/* Turns the run's normal numbers into data of a kind, which is not yet rounded to the dtype. */
void data_shape(int kind, const data_run *run);

static inline uint64_t data_word(uint64_t key, int64_t index) {
    return draw_quickly(key, (uint64_t)index);
}

/* A position from `start` up to `end`, most often on one side of a multiple of a power of two. */
int64_t data_edge(uint64_t word, int64_t start, int64_t end);

#endif
