/* The bundled tensor operations in doubles, and the steps that planted faults recombine. */
#ifndef KERNELS_REFERENCE_CPU_TENSOR_OPERATIONS_H
#define KERNELS_REFERENCE_CPU_TENSOR_OPERATIONS_H

#include "kernels/reference/cpu/tensor/wide_row.h"

typedef struct row_operation {
    const char *name;
    /* A word for each input and then the output: # if it holds indices, * if it has the batch's
     * axes, and a letter for each other axis. */
    const char *shapes;
    row_kernel *kernel;
} row_operation;

/* NULL if the call names no bundled operation. */
const row_operation *row_operation_of(const assay_call *call);

double row_sum(const double *x, int64_t n);
/* Passes over NaN. */
double row_max(const double *x, int64_t n);
/* The sum of exp(x - shift). */
double row_sum_exp(const double *x, int64_t n, double shift);
/* The sum of (x - centre)^2. */
double row_sum_squares(const double *x, int64_t n, double centre);

/* A norm's `eps`, whether sent or at its default. */
double norm_eps(const wide_row *row);
/* A norm's last step: (x - centre) * scale * w, plus b if the call has one. */
void norm_apply(const wide_row *row, double centre, double scale);

/* rope with the angles of `position`, on the pairs (i, i + half). */
void rope_rotate(const wide_row *row, int64_t position, int64_t half);

/* What one query attends to. */
typedef struct attention_span {
    int64_t query;     /* its position in its head */
    int64_t first_key; /* the row of k and v at which its key head starts */
    int64_t keys;      /* how many it sees from there */
    double scale;
} attention_span;

attention_span attention_span_of(const wide_row *row);
/* The scaled product of the query with key `key` of the span. */
double attention_score(const wide_row *row, attention_span span, int64_t key);
void attention_over(const wide_row *row, attention_span span);

#endif
