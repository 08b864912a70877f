/* The true values of a formula's outputs, and how far honest arithmetic may stray from them.
 *
 * Elements are numbered in row-major order, whatever a tensor's layout. An evaluator computes any
 * range of any output on demand, and reads only the inputs that the range depends on. It holds
 * some megabytes at most, however large the batch or long the row. It belongs to one thread: make
 * one for each, and give each long consecutive ranges, since an evaluator remembers its latest sums
 * and a range that starts inside a row costs that whole row. It shares a very long sum, product or
 * scatter among the cores, unless it is already on one of several threads. */
#ifndef REFERENCE_FORMULA_EVALUATOR_H
#define REFERENCE_FORMULA_EVALUATOR_H

#include "reference/formula/formula.h"

/* The precision in which a kernel computes; from the widest to the narrowest. TF32 is f32 in which
 * the operands of `@` are cut to 11 bits. */
typedef enum working_precision {
    WORKING_F64,
    WORKING_F32,
    WORKING_TF32,
    WORKING_F16,
    WORKING_BF16,
    WORKING_COUNT
} working_precision;

#define WORKING_NAMES "f64 f32 tf32 f16 bf16"

const char *working_name(working_precision working);

/* False, with a suggestion in `why`, if there is none of that name. */
int working_bits(working_precision working); /* of its sums, so 24 for tf32 */
bool working_find(const char *name, working_precision *working, problem *why);

/* f64 for f64, and f32 for every other dtype. */
working_precision working_default(const dtype *type);

/* Stores `count` consecutive elements of an input, exactly. It is asked for a few thousand at a
 * time or fewer, for the same ones more than once, and on several threads at once. */
typedef void formula_reader(void *context, int input, int64_t first, int64_t count, double *values);

typedef struct formula_settings {
    formula_reader *read;
    void *context;
    working_precision working;
    int64_t depth; /* the most additions that one term of a sum goes through; 0 for any order */
    /* Whether true values come from MPFR, the authority, which is some hundred times slower.
     * Otherwise they come from doubles, and the bound is widened by the doubles' own error: by a
     * millionth in f32, and to twice its size in f64. */
    bool with_mpfr;
} formula_settings;

typedef struct formula_evaluator formula_evaluator;

/* Cheap. The plan must outlive the evaluator, and the inputs must not change under it. */
formula_evaluator *formula_evaluator_new(const formula_plan *plan,
                                         const formula_settings *settings);
void formula_evaluator_free(formula_evaluator *evaluator);

/* A new one that knows the latest sums of another, and how far its scans have got. */
formula_evaluator *formula_evaluator_fork(const formula_evaluator *parent);

/* What judging has seen so far. Start from {0}. */
typedef struct formula_tally {
    int64_t judged;
    int64_t outside;     /* elements that honest arithmetic cannot give */
    int64_t reject_zero; /* elements at which a zero would have been outside */
    int64_t unbounded;   /* elements at which any number would have passed */
    /* The largest share of its bound that an element used, not counting the rounding to the
     * output's dtype, and that element. Over 1, and perhaps infinite, if any is outside. */
    double share;
    int64_t worst;
} formula_tally;

/* Judges `got`, which holds elements `first` to `first + count` of an output, and adds to `tally`.
 * An element passes if some number within the bound rounds to it in the output's dtype. Signs of
 * zero and of NaN play no part. */
void formula_judge(formula_evaluator *evaluator, int output, int64_t first, int64_t count,
                   const double *got, formula_tally *tally);

/* Adds one thread's tally to another's. The result does not depend on the order. */
void formula_tally_merge(formula_tally *total, const formula_tally *part);

/* The true values alone, not rounded to the output's dtype. */
void formula_values(formula_evaluator *evaluator, int output, int64_t first, int64_t count,
                    double *values);

/* All that is known of one element. */
typedef struct formula_element {
    double value; /* true; where the formula has no one value, one of those allowed */
    double bound; /* on the error before rounding to the output's dtype; may be infinite */
    /* The least and the greatest result allowed, in the output's dtype. Both are NaN if only NaN
     * is. They lie beyond the bound where the formula's own steps may overflow. */
    double least, greatest;
    bool may_be_nan;
} formula_element;

formula_element formula_element_at(formula_evaluator *evaluator, int output, int64_t index);

/* Whether `got` passes, just as in formula_judge. */
bool formula_allows(const formula_element *known, double got);

/* A step of the formula, such as `sum(e)`. */
typedef struct formula_step_share {
    const char *source; /* borrowed from the formula, and not terminated */
    int length;         /* 0 if no step adds anything: the result is exact */
    formula_place place;
    double share; /* of the bound, from 0 to 1 */
} formula_step_share;

/* The step whose own rounding contributes most to an element's bound. Evaluates the element in
 * doubles once for each step that rounds. */
formula_step_share formula_largest_step(const formula_plan *plan, const formula_settings *settings,
                                        int output, int64_t index);

#endif
