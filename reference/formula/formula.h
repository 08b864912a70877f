/* Operations written as formulas: reading one, and fitting it to the extents of a case.
 * docs/formulas.md describes the language; evaluator.h gives the true values and their bounds.
 *
 * A `formula` and a `formula_plan` never change once made, so threads may share them. */
#ifndef REFERENCE_FORMULA_FORMULA_H
#define REFERENCE_FORMULA_FORMULA_H

#include "core/dtype.h"

enum {
    FORMULA_RANK_MAX = 8,
    FORMULA_NAMES_MAX = 32, /* of inputs, of outputs, of extents and of attributes, each */
    FORMULA_LENGTH_MAX = 16384
};

/* An input or an output. */
typedef struct formula_tensor {
    const char *name;
    /* Axes, separated by spaces or commas; "" is a scalar. An axis is a whole number, the name of
     * an extent or of an attribute, or arithmetic on those such as `n/2` or `(2 * n + 1)`. A first
     * axis `...` stands for all the batch axes, which a formula sees as one. */
    const char *shape;
    const dtype *type; /* NULL for the case's dtype. Indices and masks have an integer one. */
} formula_tensor;

typedef struct formula_definition {
    const char *source; /* NULL for the shapes alone: such a plan cannot be evaluated */
    const formula_tensor *inputs, *outputs;
    int input_count, output_count;
    const char *const *attributes; /* their names */
    int attribute_count;
} formula_definition;

/* A place in the source, counted from 1. Line 0 means a name or a shape, not the source. */
typedef struct formula_place {
    int line, column;
    const char *name; /* on line 0, of the input, output or attribute at fault; or NULL */
} formula_place;

typedef struct formula formula;

/* Reads a formula, and checks its names and, as far as they can be told without extents, its
 * shapes. Copies what it keeps. NULL if the formula is bad: `why` then says what is wrong and what
 * to try, and `place` where, for the caller to add to the position of the source in its file. */
formula *formula_read(const formula_definition *definition, formula_place *place, problem *why);
void formula_free(formula *read);

/* The extents that the shapes name, in order of first use. `...` is not among them. */
int formula_extent_count(const formula *read);
const char *formula_extent_name(const formula *read, int extent);

/* Whether a reduction, a scan or a matrix product runs along an extent. */
bool formula_reduces_extent(const formula *read, int extent);

/* Whether the shape of an input or output starts with `...`. */
bool formula_input_is_batched(const formula *read, int input);
bool formula_output_is_batched(const formula *read, int output);

/* Gives the number of an input's axes after any `...`, and for each the extent that it is, or NULL
 * if it is a number, an attribute or arithmetic. */
int formula_input_axes(const formula *read, int input, const char *extents[FORMULA_RANK_MAX]);

/* Whether each item of the batch is computed from that item and unbatched inputs alone. */
bool formula_batch_is_independent(const formula *read);

/* What a case chooses. */
typedef struct formula_case {
    const dtype *type;        /* real or integer */
    int64_t batch;            /* the product of the batch axes; 1 if there are none */
    const int64_t *extents;   /* in the order of formula_extent_name; each may be 0 */
    const double *attributes; /* in the definition's order; a flag is 0 or 1 */
    const dtype *out_type;    /* of the outputs that state none; NULL for `type` */
} formula_case;

typedef struct formula_shape {
    int rank;
    int64_t extent[FORMULA_RANK_MAX]; /* the first is the whole batch, if the tensor is batched */
    int64_t count;                    /* of elements */
} formula_shape;

typedef struct formula_plan formula_plan;

/* Fits a formula, which must outlive the plan, to a case. Takes microseconds, whatever the extents.
 * NULL, with `place` and `why` as above, if the shapes do not fit at these extents. */
formula_plan *formula_fit(const formula *read, const formula_case *chosen, formula_place *place,
                          problem *why);
void formula_plan_free(formula_plan *plan);

formula_shape formula_input_shape(const formula_plan *plan, int input);
formula_shape formula_output_shape(const formula_plan *plan, int output);

/* The most terms in any one sum, mean, scan or matrix product; 0 if there is none. */
int64_t formula_longest_sum(const formula_plan *plan);

/* Whether every kernel must read every element of every input. False if in doubt. */
bool formula_reads_all(const formula_plan *plan);

/* Twice the number of products in all the formula's `@`. */
double formula_product_flops(const formula_plan *plan);

/* Roughly how many arithmetic steps it takes to evaluate every output whole, and to evaluate one
 * element of one output alone. In doubles a core does about 3e8 a second, and in MPFR 2e6. */
double formula_work(const formula_plan *plan);
double formula_element_work(const formula_plan *plan, int output);

#endif
