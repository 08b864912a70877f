#include "reference/formula/span.h"

span span_abs(span range) {
    if (span_is_empty(range)) {
        return range;
    }
    return (span){greater_of(greater_of(range.low, -range.high), 0),
                  greater_of(-range.low, range.high), range.may_be_nan};
}

span span_add(span left, span right) {
    if (span_is_empty(left) || span_is_empty(right)) {
        return SPAN_NAN;
    }
    if (isnan(left.low + right.high) || isnan(left.high + right.low)) {
        return SPAN_ANYTHING;
    }
    return (span){left.low + right.low, left.high + right.high,
                  left.may_be_nan || right.may_be_nan};
}

static bool is_zero(span range) {
    return range.low == 0 && range.high == 0;
}

static bool reaches_infinity(span range) {
    return range.low == -INFINITY || range.high == INFINITY;
}

static span around(const double corners[4], bool may_be_nan) {
    span range = {INFINITY, -INFINITY, may_be_nan};
    for (int i = 0; i < 4; i++) {
        range = span_join(range, span_of(corners[i]));
    }
    return range;
}

span span_multiply(span left, span right) {
    bool may_be_nan = left.may_be_nan || right.may_be_nan ||
                      (span_holds(left, 0) && reaches_infinity(right)) ||
                      (span_holds(right, 0) && reaches_infinity(left));
    if (is_zero(left) || is_zero(right)) {
        return (span){0, 0, may_be_nan};
    }
    span product = SPAN_NAN;
    if (!span_is_empty(left) && !span_is_empty(right)) {
        product = around((const double[]){left.low * right.low, left.low * right.high,
                                          left.high * right.low, left.high * right.high},
                         may_be_nan);
    }
    if (span_holds(left, 0) || span_holds(right, 0)) {
        product = span_join(product, span_of(0));
    }
    return product;
}

span span_divide(span left, span right) {
    if (span_is_empty(left) || span_is_empty(right)) {
        return SPAN_NAN;
    }
    bool may_be_nan = left.may_be_nan || right.may_be_nan;
    if ((span_holds(left, 0) && span_holds(right, 0)) ||
        (reaches_infinity(left) && reaches_infinity(right))) {
        return SPAN_ANYTHING;
    }
    if (span_holds(right, 0)) {
        return (span){-INFINITY, INFINITY, may_be_nan};
    }
    return around((const double[]){left.low / right.low, left.low / right.high,
                                   left.high / right.low, left.high / right.high},
                  may_be_nan);
}

span span_maximum(span left, span right) {
    span greatest = SPAN_NAN;
    if (!span_is_empty(left) && !span_is_empty(right)) {
        greatest =
            (span){greater_of(left.low, right.low), greater_of(left.high, right.high), false};
    }
    if (left.may_be_nan) {
        greatest = span_join(greatest, right);
    }
    if (right.may_be_nan) {
        greatest = span_join(greatest, left);
    }
    greatest.may_be_nan = left.may_be_nan || right.may_be_nan;
    return greatest;
}

span span_truth(bool may_be_false, bool may_be_true) {
    return (span){may_be_false ? 0 : 1, may_be_true ? 1 : 0, false};
}
