/* Each step has two rules. A vectorised one bounds the ordinary elements, and leaves NaN or an
 * infinity in the bounds of the others. Those then go through interval arithmetic one by one. */
#include "reference/formula/elementwise.h"

#include "reference/formula/functions.h"
#include "reference/wide_vectors.h"

#include <float.h>

/* What a division, which may be a reciprocal and a product, and a multiplication are allowed. The
 * second roundoff of a multiplication lets the factors of a longer product be regrouped. */
enum { DIVIDE_ROUNDOFFS = 5, MULTIPLY_ROUNDOFFS = 2 };

static int precise_value(const graph_step *at, mpfr_ptr value, mpfr_srcptr a, mpfr_srcptr b,
                         mpfr_srcptr c) {
    switch (at->kind) {
    case STEP_NEGATIVE:
        return mpfr_neg(value, a, MPFR_RNDN);
    case STEP_ABS:
        return mpfr_abs(value, a, MPFR_RNDN);
    case STEP_ADD:
        return mpfr_add(value, a, b, MPFR_RNDN);
    case STEP_MULTIPLY:
        return mpfr_mul(value, a, b, MPFR_RNDN);
    case STEP_DIVIDE:
        return mpfr_div(value, a, b, MPFR_RNDN);
    case STEP_FLOOR_DIVIDE:
        mpfr_div(value, a, b, MPFR_RNDD);
        return mpfr_floor(value, value);
    case STEP_MAXIMUM:
        return mpfr_max(value, a, b, MPFR_RNDN);
    case STEP_LESS:
        return mpfr_set_si(value, mpfr_less_p(a, b) != 0, MPFR_RNDN);
    case STEP_LESS_EQUAL:
        return mpfr_set_si(value, mpfr_lessequal_p(a, b) != 0, MPFR_RNDN);
    case STEP_EQUAL:
        return mpfr_set_si(value, mpfr_equal_p(a, b) != 0, MPFR_RNDN);
    case STEP_WHERE:
        return mpfr_set(value, mpfr_zero_p(a) ? c : b, MPFR_RNDN);
    case STEP_FUNCTION:
        /* Reducing the argument of a sine takes time in proportion to its exponent. */
        if (mpfr_regular_p(a) && mpfr_get_exp(a) > DBL_MAX_EXP &&
            at->function->curve >= CURVE_WAVE) {
            return mpfr_set_d(value, NAN, MPFR_RNDN);
        }
        return at->function->precise(value, a, MPFR_RNDN);
    case STEP_POW:
        return mpfr_pow(value, a, b, MPFR_RNDN);
    case STEP_ATAN2:
        return mpfr_atan2(value, a, b, MPFR_RNDN);
    case STEP_HYPOT:
        return mpfr_hypot(value, a, b, MPFR_RNDN);
    default:
        return mpfr_set(value, a, MPFR_RNDN);
    }
}

/* The arrays of a step's operands and result. An operand that it lacks repeats the first. */
typedef struct operand_lanes {
    const double *a, *a_bound, *b, *b_bound, *c, *c_bound;
    double *value, *bound;
    int64_t count;
} operand_lanes;

/* Where terms may be added in another order, the sum may be off by this share of their magnitudes.
 */
static double reordering_of(const graph_step *at, const arithmetic *rules) {
    double products = (double)lesser_count(at->joined_products, rules->depth);
    return (at->chained + (at->chained > 0) + 2 * products) * rules->roundoff;
}

WIDE_VECTORS static void add_lanes(operand_lanes in, arithmetic rules, double reordering) {
#pragma omp simd
    for (int64_t i = 0; i < in.count; i++) {
        double a = fabs(in.a[i]);
        double b = fabs(in.b[i]);
        double sum = in.a[i] + in.b[i];
        double passed = in.a_bound[i] + in.b_bound[i];
        double size = fabs(sum) + passed;
        double earlier = fabs(in.c[i]) + in.c_bound[i];
        double own = rules.roundoff * size + reordering * (earlier + b + passed) +
                     lesser_of(size, rules.tiny);
        double doubt = passed + in.c_bound[i] + fraction_of(a) + fraction_of(b);
        bool is_exact = ((doubt == 0) & (earlier + b <= rules.whole_limit)) | (earlier == 0) |
                        ((b + in.b_bound[i] == 0) & (reordering == 0));
        in.value[i] = sum;
        in.bound[i] = greater_of(a, b) == INFINITY ? 0 : is_exact ? passed : passed + own;
    }
}

WIDE_VECTORS static void multiply_lanes(operand_lanes in, arithmetic rules) {
    double relative = MULTIPLY_ROUNDOFFS * rules.roundoff;
#pragma omp simd
    for (int64_t i = 0; i < in.count; i++) {
        double a = fabs(in.a[i]);
        double b = fabs(in.b[i]);
        double passed = in.a_bound[i] * (b + in.b_bound[i]) + in.b_bound[i] * a;
        double a_doubt = in.a_bound[i] + fraction_of(a);
        double b_doubt = in.b_bound[i] + fraction_of(b);
        bool is_exact = ((a_doubt + b_doubt == 0) & (a * b <= rules.whole_limit)) |
                        ((a_doubt == 0) & (a <= 1)) | ((b_doubt == 0) & (b <= 1));
        in.value[i] = in.a[i] * in.b[i];
        in.bound[i] = is_exact ? passed : passed + relative * (a * b + passed) + rules.tiny;
    }
}

WIDE_VECTORS static void divide_lanes(operand_lanes in, arithmetic rules) {
    double relative = roundoffs(&rules, DIVIDE_ROUNDOFFS);
    double greatest = 1 / rules.normal;
#pragma omp simd
    for (int64_t i = 0; i < in.count; i++) {
        double quotient = in.a[i] / in.b[i];
        double b = fabs(in.b[i]);
        double passed = (in.a_bound[i] + fabs(quotient) * in.b_bound[i]) / (b - in.b_bound[i]);
        double own = relative * (fabs(quotient) + passed) +
                     (fabs(in.a[i]) + in.a_bound[i] == 0 ? 0 : rules.tiny);
        bool is_plain = (b > 1.01 * in.b_bound[i] + rules.normal) & (b + in.b_bound[i] < greatest);
        in.value[i] = quotient;
        in.bound[i] = is_plain ? passed + own : NAN;
    }
}

WIDE_VECTORS static void sign_lanes(operand_lanes in, bool negates) {
#pragma omp simd
    for (int64_t i = 0; i < in.count; i++) {
        in.value[i] = negates ? -in.a[i] : fabs(in.a[i]);
        in.bound[i] = in.a_bound[i];
    }
}

WIDE_VECTORS static void maximum_lanes(operand_lanes in) {
#pragma omp simd
    for (int64_t i = 0; i < in.count; i++) {
        double lead = in.a[i] - in.b[i];
        double reach =
            greater_of(in.a_bound[i] + lesser_of(lead, 0), in.b_bound[i] - greater_of(lead, 0));
        in.value[i] = greater_of(in.a[i], in.b[i]);
        in.bound[i] = isnan(lead) ? NAN : reach;
    }
}

/* Whether a kernel may see two numbers in either order. The margin is for MPFR's values. */
static inline bool is_too_close(double a, double b, double doubt) {
    return (doubt > 0) & (fabs(a - b) <= doubt + DBL_EPSILON * lesser_of(fabs(a), fabs(b)));
}

WIDE_VECTORS static void compare_lanes(operand_lanes in, double if_less, double if_equal) {
#pragma omp simd
    for (int64_t i = 0; i < in.count; i++) {
        in.value[i] = in.a[i] < in.b[i] ? if_less : in.a[i] == in.b[i] ? if_equal : 0;
        in.bound[i] = is_too_close(in.a[i], in.b[i], in.a_bound[i] + in.b_bound[i]) ? NAN : 0;
    }
}

WIDE_VECTORS static void where_lanes(operand_lanes in) {
#pragma omp simd
    for (int64_t i = 0; i < in.count; i++) {
        double b = in.b[i];
        double c = in.c[i];
        double b_bound = in.b_bound[i];
        double c_bound = in.c_bound[i];
        double bound = in.a[i] != 0 ? b_bound : c_bound;
        in.value[i] = in.a[i] != 0 ? b : c;
        in.bound[i] = is_too_close(in.a[i], 0, in.a_bound[i]) ? NAN : bound;
    }
}

static void apply_lanes(const graph_step *at, const arithmetic *rules, const tile *const from[3],
                        tile *result) {
    operand_lanes in = {from[0]->value, from[0]->bound, from[1]->value,
                        from[1]->bound, from[2]->value, from[2]->bound,
                        result->value,  result->bound,  result->count};
    switch (at->kind) {
    case STEP_NEGATIVE:
    case STEP_ABS:
        sign_lanes(in, at->kind == STEP_NEGATIVE);
        break;
    case STEP_ADD:
        add_lanes(in, *rules, reordering_of(at, rules));
        break;
    case STEP_MULTIPLY:
        multiply_lanes(in, *rules);
        break;
    case STEP_DIVIDE:
        divide_lanes(in, *rules);
        break;
    case STEP_MAXIMUM:
        maximum_lanes(in);
        break;
    case STEP_LESS:
    case STEP_LESS_EQUAL:
    case STEP_EQUAL:
        compare_lanes(in, at->kind != STEP_EQUAL, at->kind != STEP_LESS);
        break;
    case STEP_WHERE:
        where_lanes(in);
        break;
    case STEP_FUNCTION:
        function_apply(at->function, rules, from[0], result);
        break;
    default:
        for (int64_t i = 0; i < in.count; i++) {
            bool is_exact = at->kind == STEP_FLOOR_DIVIDE && in.a_bound[i] + in.b_bound[i] == 0 &&
                            in.b[i] != 0 && fabs(in.a[i]) < 0x1p52;
            in.value[i] = is_exact ? floor(in.a[i] / in.b[i]) : 0;
            in.bound[i] = is_exact ? 0 : NAN;
        }
    }
}

static bool is_only_zero(span range) {
    return range.low == 0 && range.high == 0;
}

static double finite_size(span range) {
    return greater_of(isfinite(range.low) ? fabs(range.low) : 0,
                      isfinite(range.high) ? fabs(range.high) : 0);
}

/* Rounds the result of arithmetic on two spans. */
static span rounded(span result, span a, span b, double relative, double absolute) {
    if (span_is_infinite(a) || span_is_infinite(b) || is_only_zero(a) || is_only_zero(b)) {
        return result;
    }
    return span_widen(span_overflowed(result), relative, absolute);
}

static span quotient_span(const arithmetic *rules, span a, span b) {
    span result = span_divide(a, b);
    /* The reciprocal of a huge divisor may underflow, and that of a tiny one overflow. */
    span size = span_abs(b);
    if (size.high >= 1 / rules->normal && !span_is_infinite(b)) {
        span reciprocal = span_widen(span_divide(span_of(1), b), 0, rules->tiny);
        result = span_join(result, span_multiply(a, reciprocal));
    }
    if (size.low > 0 && 1 / size.low > rules->largest) {
        result = span_join(result, span_multiply(a, span_of(copysign(INFINITY, b.low))));
    }
    return rounded(result, a, b, roundoffs(rules, DIVIDE_ROUNDOFFS), rules->tiny);
}

static span comparison_span(const graph_step *at, span a, span b) {
    bool has_numbers = !span_is_empty(a) && !span_is_empty(b);
    bool is_same = at->operands[0] == at->operands[1];
    bool may_be_less = has_numbers && !is_same && a.low < b.high;
    bool may_be_greater = has_numbers && !is_same && a.high > b.low;
    bool may_be_equal = has_numbers && a.low <= b.high && b.low <= a.high;
    return span_truth(
        a.may_be_nan || b.may_be_nan || may_be_greater || (at->kind == STEP_LESS && may_be_equal) ||
            (at->kind == STEP_EQUAL && may_be_less),
        (at->kind != STEP_EQUAL && may_be_less) || (at->kind != STEP_LESS && may_be_equal));
}

static span result_span(const graph_step *at, const arithmetic *rules, span a, span b, span c) {
    switch (at->kind) {
    case STEP_NEGATIVE:
        return span_negate(a);
    case STEP_ABS:
        return span_abs(a);
    case STEP_ADD: {
        double reordering = reordering_of(at, rules);
        span sum = span_widen(span_add(a, b), 0,
                              reordering * finite_size(c) + reordering * finite_size(b));
        return rounded(sum, a, b, rules->roundoff, rules->tiny);
    }
    case STEP_MULTIPLY:
        if (at->operands[0] == at->operands[1]) {
            a = span_abs(a);
            return rounded((span){a.low * a.low, a.high * fabs(a.high), a.may_be_nan}, a, a,
                           MULTIPLY_ROUNDOFFS * rules->roundoff, rules->tiny);
        }
        return rounded(span_multiply(a, b), a, b, MULTIPLY_ROUNDOFFS * rules->roundoff,
                       rules->tiny);
    case STEP_DIVIDE:
        return quotient_span(rules, a, b);
    case STEP_FLOOR_DIVIDE: {
        span quotient = span_widen(span_divide(a, b), DBL_EPSILON, 0);
        return span_holds(b, 0)
                   ? SPAN_ANYTHING
                   : (span){floor(quotient.low), floor(quotient.high), quotient.may_be_nan};
    }
    case STEP_MAXIMUM:
        return span_maximum(a, b);
    case STEP_WHERE:
        return !span_holds(a, 0) ? b : is_only_zero(a) && !a.may_be_nan ? c : span_join(b, c);
    case STEP_FUNCTION:
        return function_span(at->function, rules, a);
    case STEP_POW:
        return pow_span(rules, a, b);
    case STEP_ATAN2:
        return atan2_span(rules, a, b);
    case STEP_HYPOT:
        return hypot_span(rules, a, b);
    default:
        return comparison_span(at, a, b);
    }
}

static span at_least(span range, const graph_step *of, const arithmetic *rules) {
    /* Half of it outlasts any roundings on the way, unless it may be flushed. */
    double least = of->least > 4 * rules->normal ? of->least / 2 : lesser_of(of->least, 0);
    range.low = greater_of(range.low, lesser_of(least, range.high));
    return range;
}

static inline bool is_ordinary(double value, double bound, double largest) {
    return (fabs(value) + bound <= largest) | ((fabs(value) == INFINITY) & (bound == 0));
}

WIDE_VECTORS static bool are_ordinary(const tile *result, double largest) {
    const double *value = result->value;
    const double *bound = result->bound;
    int64_t others = 0;
#pragma omp simd reduction(+ : others)
    for (int64_t i = 0; i < result->count; i++) {
        others += !is_ordinary(value[i], bound[i], largest);
    }
    return others == 0;
}

tile *elementwise_apply(const graph_step *at, const arithmetic *rules, tile *const operands[3]) {
    if (at->kind == STEP_ROUND) {
        tile *result = tile_clone(operands[0]);
        elementwise_round(result, rules);
        return result;
    }
    int arity = step_arity(at);
    const tile *from[3];
    const graph_step *of[3];
    for (int i = 0; i < 3; i++) {
        from[i] = operands[i < arity ? i : 0];
        of[i] = at->operands[i < arity ? i : 0];
    }
    tile *result = tile_new(from[0]->count, from[0]->precise != NULL);
    apply_lanes(at, rules, from, result);
    for (int64_t i = 0; result->precise != NULL && i < result->count; i++) {
        MPFR_DECL_INIT(value, PRECISE_BITS);
        mpfr_t views[3];
        precise_value(at, value, precise_view(&from[0]->precise[i], views[0]),
                      precise_view(&from[1]->precise[i], views[1]),
                      precise_view(&from[2]->precise[i], views[2]));
        tile_store_precise(result, i, value);
    }
    if (!from[0]->has_doubts && !from[1]->has_doubts && !from[2]->has_doubts &&
        are_ordinary(result, rules->largest)) {
        return result;
    }
    for (int64_t i = 0; i < result->count; i++) {
        if (is_ordinary(result->value[i], result->bound[i], rules->largest) &&
            (tile_doubts(from[0], i) | tile_doubts(from[1], i) | tile_doubts(from[2], i)) == 0) {
            continue;
        }
        double numbers[3];
        span spans[3];
        for (int which = 0; which < 3; which++) {
            numbers[which] = from[which]->value[i];
            spans[which] = which > 0 && which >= arity
                               ? spans[0]
                               : at_least(tile_span(from[which], i), of[which], rules);
        }
        result->value[i] = result->precise != NULL ? result->value[i] : step_value(at, numbers);
        tile_store_span(result, i, result_span(at, rules, spans[0], spans[1], spans[2]),
                        rules->largest);
    }
    return result;
}

WIDE_VECTORS static void round_lanes(tile *rounded, arithmetic rules) {
    const double *value = rounded->value;
    double *bound = rounded->bound;
    uint64_t lost_bits = (UINT64_C(1) << (DBL_MANT_DIG - rules.precision)) - 1;
#pragma omp simd
    for (int64_t i = 0; i < rounded->count; i++) {
        double size = fabs(value[i]) + bound[i];
        bool fits = (bound[i] == 0) & ((bits_of_double(value[i]) & lost_bits) == 0);
        double flushed = fabs(value[i]) - bound[i] < rules.normal ? lesser_of(size, rules.tiny) : 0;
        bound[i] += (fits | isnan(size) ? 0 : rules.roundoff * size) + (isnan(size) ? 0 : flushed);
    }
}

void elementwise_round(tile *rounded, const arithmetic *rules) {
    round_lanes(rounded, *rules);
    if (are_ordinary(rounded, rules->largest)) {
        return;
    }
    bool is_fp8 = rules->precision < dtypes[DTYPE_BF16].precision;
    for (int64_t i = 0; i < rounded->count; i++) {
        if (fabs(rounded->value[i]) + rounded->bound[i] > rules->largest &&
            isfinite(rounded->value[i])) {
            span range = tile_span(rounded, i);
            if (is_fp8) { /* whose conversions may saturate, or give NaN */
                range = span_join(range, span_of(copysign(rules->largest, rounded->value[i])));
                range.may_be_nan = true;
            }
            tile_store_span(rounded, i, range, rules->largest);
        }
    }
}
