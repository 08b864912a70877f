/* Has a target work out dot products, as matmul.gemm or as reduce.sum. In a sum, every right-hand
 * operand is 1. */
#ifndef SUITES_FAMILIES_PROBE_DOTS_H
#define SUITES_FAMILIES_PROBE_DOTS_H

#include "suites/trial.h"

/* Set the first three members and zero the rest. */
typedef struct dot_rig {
    trial *run;
    const dtype *type;
    bool multiplies;

    const dtype *out_type;
    bool by_columns; /* the right-hand matrix is column-major */
    bool scaled;     /* FP8 operands come with a scale of 1 each */
    bool broken;     /* a call went wrong, with the cause in the verdict, and no more are made */
    int64_t rows, length, columns;
    int left, right, scales[2], output;
    char *staged; /* room for a row of the left-hand matrix, or for the whole right-hand one */
} dot_rig;

/* Sets up a call on `rows` rows of `length` terms. A sum takes no
 * `columns`, and is of a vector if it has one row. The first call that a target accepts settles
 * the output's dtype and the layout. */
bool dots_open(dot_rig *rig, int64_t rows, int64_t length, int64_t columns);

/* The same for a later shape, which the target may decline at no cost to the verdict. */
bool dots_reopen(dot_rig *rig, int64_t rows, int64_t length, int64_t columns);

/* Gives every row the operands `left`, and the first `columns` columns those in `right`, one
 * column after another. */
void dots_fill(dot_rig *rig, const double *left, const double *right, int64_t columns);

void dots_call(dot_rig *rig);

/* Of the last call; NaN if the rig is broken. */
double dots_result(dot_rig *rig, int64_t row, int64_t column);

#endif
