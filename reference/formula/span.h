/* Interval arithmetic on the results that a kernel may have. It is the general rule for every step;
 * the vectorised rules are short cuts for finite values with small errors. */
#ifndef REFERENCE_FORMULA_SPAN_H
#define REFERENCE_FORMULA_SPAN_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* Every number from `low` to `high`, infinities included; none if `low` is above `high`. */
typedef struct span {
    double low, high;
    bool may_be_nan;
} span;

#define SPAN_NAN ((span){INFINITY, -INFINITY, true})

/* What an operation gives that has no one answer, such as inf - inf. A kernel may return NaN there,
 * or a limit of the whole formula, or a convention of its own. */
#define SPAN_ANYTHING ((span){-INFINITY, INFINITY, true})

/* Unlike fmax and fmin, these compile to one instruction. A NaN on the left is ignored. */
static inline double greater_of(double left, double right) {
    return left > right ? left : right;
}

static inline double lesser_of(double left, double right) {
    return left < right ? left : right;
}

static inline span span_of(double value) {
    return isnan(value) ? SPAN_NAN : (span){value, value, false};
}

static inline bool span_is_empty(span range) {
    return range.low > range.high;
}

static inline bool span_holds(span range, double value) {
    return range.low <= value && value <= range.high;
}

/* Whether it holds an infinity and no other number. */
static inline bool span_is_infinite(span range) {
    return range.low == range.high && isinf(range.low);
}

/* For a result that is finite in truth, even where doubles overflowed on the way to it. */
static inline span span_overflowed(span range) {
    return span_is_empty(range) ? range
                                : (span){lesser_of(range.low, 0x1p1023),
                                         greater_of(range.high, -0x1p1023), range.may_be_nan};
}

static inline span span_join(span left, span right) {
    return (span){lesser_of(left.low, right.low), greater_of(left.high, right.high),
                  left.may_be_nan || right.may_be_nan};
}

static inline span span_negate(span range) {
    return (span){-range.high, -range.low, range.may_be_nan};
}

static inline double moved_up(double end, double relative, double absolute) {
    if (isinf(end)) {
        return end;
    }
    double moved = end + (relative * fabs(end) + absolute);
    return moved + fabs(moved) * DBL_EPSILON;
}

/* Moves each finite end outward by a part of its size and an amount, and rounds outward too. */
static inline span span_widen(span range, double relative, double absolute) {
    if (relative == 0 && absolute == 0) {
        return range;
    }
    return (span){-moved_up(-range.low, relative, absolute),
                  moved_up(range.high, relative, absolute), range.may_be_nan};
}

span span_abs(span range);
span span_add(span left, span right);

/* An exact zero times an infinity or NaN is zero or NaN, since a kernel may skip the product. */
span span_multiply(span left, span right);

/* A zero may have either sign. */
span span_divide(span left, span right);

/* A NaN may be passed on, as in NumPy, or ignored, as by fmax. */
span span_maximum(span left, span right);

/* A mask: 0, 1 or both. */
span span_truth(bool may_be_false, bool may_be_true);

#endif
