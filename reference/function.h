/* Mathematical functions of a few real or complex numbers, and their true values. */
#ifndef REFERENCE_FUNCTION_H
#define REFERENCE_FUNCTION_H

#include "reference/ulp.h"

#include <mpc.h>

enum { POINT_PARTS_MAX = 4, RESULT_PARTS_MAX = 2 };

/* A function's inputs or results as real numbers, in order; unused parts are zero. */
typedef struct point {
    double part[POINT_PARTS_MAX];
} point;

typedef enum operand_kind {
    OPERAND_WHOLE,     /* of the case's dtype */
    OPERAND_COMPONENT, /* of the dtype of its parts */
    OPERAND_FLAG       /* u8, 0 or 1 */
} operand_kind;

/* All of a function's inputs, or all of its results. */
typedef struct operand_list {
    int count;
    operand_kind kind;
} operand_list;

const dtype *operand_dtype(operand_list list, const dtype *type);

/* How many parts of a point they fill. */
int operand_parts(operand_list list, const dtype *type);

/* Whether all parts are finite, and whether any is NaN. */
bool point_is_finite(const point *at);
bool point_has_nan(const point *at);

typedef enum truth_scope {
    SCOPE_SPECIFIED,
    SCOPE_FULL_RANGE, /* the textbook formula overflows or underflows on the way */
    SCOPE_UNSPECIFIED
} truth_scope;

/* What a function must give at a point. */
typedef struct truth {
    exact_real part[RESULT_PARTS_MAX];
    bool sign_is_free[RESULT_PARTS_MAX];
    bool may_be_nan[RESULT_PARTS_MAX]; /* standards disagree, and one of them says NaN */
    truth_scope scope;
    double condition; /* errors are divided by this; 1 for most functions */
} truth;

/* A function's inputs and its result, which is good to APPROXIMATION_SLACK bits less than the
 * precision of `value` in each part. */
typedef struct approximation {
    const struct math_function *function;
    mpc_t z, w; /* parts 0 and 1 of the point, and parts 2 and 3 */
    mpc_t value;
    long doubt; /* a formula that cancels sets this: each part may also be off by 2^doubt */
    double condition;
} approximation;

enum { APPROXIMATION_SLACK = 8 };

typedef enum function_accuracy {
    ACCURACY_COMPONENT,
    ACCURACY_NORM, /* a part may cancel, so only the larger part's ULP is a fair measure */
    ACCURACY_EXACT
} function_accuracy;

typedef struct math_function {
    const char *name;
    operand_list inputs;
    operand_list results;
    void (*approximate)(approximation *at);
    /* Optional. Takes its place where a part of z is zero, infinite or NaN. */
    int (*on_edges)(mpc_ptr value, mpc_srcptr z, mpc_rnd_t rounding);
    /* Optional. Adds what standards leave open. */
    void (*qualify)(const struct math_function *function, const dtype *type, const point *at,
                    truth *known);
    function_accuracy accuracy;
    /* For the formulas of the real functions, by their number of inputs. */
    int (*of_1)(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t rounding);
    int (*of_2)(mpfr_ptr value, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding);
} math_function;

/* By name, from a list that ends in {0}. NULL, with a suggestion from `names`, if there is none. */
const math_function *function_find(const math_function *list, const char *names, const char *name,
                                   problem *why);

/* Correctly rounded, with `excess` good to 2^-22 ULP; what is nearer than that to a power of two
 * may be given the ULP above it. Takes microseconds, and at the worst milliseconds. Thread-safe. */
truth function_truth(const math_function *function, const dtype *type, const point *at);

/* The same, from a working precision of at least `bits`. */
truth function_truth_at(const math_function *function, const dtype *type, const point *at,
                        long bits);

#endif
