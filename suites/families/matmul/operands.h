/* The inputs of a product.
 *
 * Each operand is one random tile, repeated with random signs. Every output is then, but for its
 * sign and scale, an element of the small product of the two tiles, so all of them can be checked
 * in about the time that it takes to read them. A tile's sides are primes, so a kernel that reads
 * from the wrong place, by any number of its own blocks, gets other values. */
#ifndef SUITES_FAMILIES_MATMUL_OPERANDS_H
#define SUITES_FAMILIES_MATMUL_OPERANDS_H

#include "suites/families/matmul/arithmetic.h"
#include "suites/families/matmul/product.h"
#include "suites/trial.h"

/* No output starts beyond this, where beta is not 0. */
enum { START_MOST = 7 };

/* A line is a row of a or a column of b. The lines of a batch are numbered on from one matrix to
 * the next. */
typedef struct operand_tile {
    uint64_t key;
    int64_t lines;
    int64_t item_step; /* lines from one matrix of the batch to the next */
    bool flips;        /* its repeats have random signs */
    double unit;       /* of whole data */
    double *values[2]; /* the real and the imaginary parts: `depth` for each line */
} operand_tile;

typedef struct product_inputs {
    const matrix_product *product;
    operand_tile tiles[2];
    int64_t depth; /* how much of k a tile covers */
    double terms;  /* no output sums more products of reals that are not zero */
    double most;   /* no whole operand has more units */
} product_inputs;

/* Where a line of an operand comes from, and what its products are multiplied by. */
typedef struct line_origin {
    int64_t line; /* of the tile */
    double factor;
} line_origin;

/* Chooses whole data so that its sums are exact in `allowed`, if that can be done. With `distinct`,
 * nothing repeats along k, nor do lines unless the product is large. The tiles are scratch memory.
 */
bool inputs_draw(product_inputs *inputs, trial *run, const matrix_product *product,
                 const product_arithmetic *allowed, bool distinct);

/* Fills the tensors, which were declared as a, b, the output, a's scales and b's. */
bool inputs_fill(const product_inputs *inputs, trial *run);

/* The shape of an operand's scales. */
view inputs_scales_view(const matrix_product *product, matrix_name which);

line_origin inputs_line(const product_inputs *inputs, matrix_name which, int64_t item,
                        int64_t line);

/* What the tiles' products are multiplied by at one place of k. It changes only where a tile or a
 * block of scales begins. */
double inputs_weight(const product_inputs *inputs, int64_t place);

/* What one part of an output holds before the call, where beta is not 0. */
double inputs_start(const product_inputs *inputs, int64_t item, int64_t row, int64_t column,
                    int part);

/* For whole data: how many times its greatest output could exceed the finest step of any, given
 * how many units the magnitudes of a sum's products total. */
double inputs_final_range(const product_inputs *inputs, double units);

#endif
