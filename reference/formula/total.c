#include "reference/formula/total.h"

#include "core/memory.h"
#include "reference/wide_vectors.h"

#include <stdlib.h>

running_total *total_start(int64_t count, bool with_mpfr) {
    running_total *totals = memory_array((size_t)count, sizeof *totals);
    for (int64_t i = 0; with_mpfr && i < count; i++) {
        precise_store_double(&totals[i].precise, 0);
    }
    return totals;
}

/* Adds consecutive terms, and returns false without adding any unless their sum is finite. */
WIDE_VECTORS static bool add_finite(running_total *total, double slight_limit, const double *value,
                                    const double *bound, int64_t count) {
    double sum = 0;
    double passed = 0;
    double above = 0;
    double below = 0;
    double terms = 0;
    double slight = 0;
    double fractions = 0;
#pragma omp simd reduction(+ : sum, passed, above, below, terms, slight, fractions)
    for (int64_t i = 0; i < count; i++) {
        double term = value[i];
        double error = bound[i];
        double size = fabs(term) + error;
        sum += term;
        passed += error;
        above += greater_of(error + term, 0);
        below += greater_of(error - term, 0);
        terms += size > slight_limit ? 1 : 0;
        slight += size > slight_limit ? 0 : size;
        fractions += fraction_of(size);
    }
    if (!isfinite(sum)) {
        return false;
    }
    total->value += sum;
    total->passed += passed;
    total->above += above;
    total->below += below;
    total->terms += terms;
    total->slight += slight;
    total->inexact += passed + fractions;
    return true;
}

static void add_one(running_total *restrict total, double slight_limit, double value,
                    double bound) {
    double size = fabs(value) + bound;
    if (!isfinite(value)) {
        total->marks |= isnan(value) ? TOTAL_HAS_NAN
                        : value > 0  ? TOTAL_HAS_INFINITY
                                     : TOTAL_HAS_MINUS_INFINITY;
        return;
    }
    /* Halves of sums take the place of branches on the sign, which could not be predicted. */
    total->value += value;
    total->passed += bound;
    total->above += fabs(bound + value) / 2 + (bound + value) / 2;
    total->below += fabs(bound - value) / 2 + (bound - value) / 2;
    total->terms += size > slight_limit;
    total->slight += size > slight_limit ? 0 : size;
    total->inexact += bound + fraction_of(size);
}

void total_add(running_total *restrict total, const arithmetic *rules, const tile *terms,
               int64_t first, int64_t stride, int64_t count) {
    const double *value = terms->value + first;
    const double *bound = terms->bound + first;
    if (stride != 1 || count < LONG_RUN || !add_finite(total, rules->slight, value, bound, count)) {
        for (int64_t i = 0; i < count * stride; i += stride) {
            add_one(total, rules->slight, value[i], bound[i]);
        }
    }
    for (int64_t i = 0; terms->has_doubts && i < count; i++) {
        total->marks |= terms->doubts[first + i * stride];
    }
    if (terms->precise != NULL) {
        MPFR_DECL_INIT(sum, PRECISE_BITS);
        mpfr_t view;
        mpfr_set(sum, precise_view(&total->precise, view), MPFR_RNDN);
        for (int64_t i = 0; i < count; i++) {
            mpfr_add(sum, sum, precise_view(&terms->precise[first + i * stride], view), MPFR_RNDN);
        }
        precise_store(&total->precise, sum);
    }
}

void totals_join(running_total *restrict totals, const running_total *later, int64_t count) {
    for (running_total *total = totals; total < totals + count; total++, later++) {
        total->value += later->value;
        total->passed += later->passed;
        total->above += later->above;
        total->below += later->below;
        total->terms += later->terms;
        total->slight += later->slight;
        total->inexact += later->inexact;
        total->marks |= later->marks;
    }
}

/* The error of adding `terms` terms whose magnitudes are those of `total`. */
static double additions_error(const running_total *total, const graph_step *at,
                              const arithmetic *rules, double terms) {
    double size = total->above + total->below;
    double depth = (double)rules->depth;
    terms *= greater_of(at->outer_terms, 1);
    double additions = greater_of(terms - 1, 0);
    double error = 0;
    if (at->kind == STEP_MATMUL) {
        /* Tensor cores truncate, which doubles each error; and the products round too. */
        error = 2 * (lesser_of(terms, depth) + 2) * rules->roundoff * size;
    } else {
        /* The first is the bound of Jeannerod and Rump. The second uses that no partial sum is
         * greater than all the terms of its sign. */
        double peak = greater_of(total->above, total->below);
        error = lesser_of(additions * rules->roundoff * size,
                          compounded(additions * rules->roundoff) * peak);
        error = depth < additions ? lesser_of(compounded(depth * rules->roundoff) * size, error)
                                  : error;
    }
    error += depth < additions ? additions * rules->own_roundoff * size : 0;
    /* A term is rescaled once for each greater one after it, by an exp and a product. The greatest
     * terms have the fewest, so the weighted average is half the terms at most. */
    if (at->is_rescaled) {
        error += compounded(lesser_of(additions / 2, depth) * roundoffs(rules, 5)) * (size + error);
    }
    return error + terms * rules->tiny;
}

static double own_error(const running_total *total, const graph_step *at, const arithmetic *rules,
                        double length) {
    double size = total->above + total->below;
    if (size == 0) {
        return total->terms * rules->tiny;
    }
    if (at->is_running_mean) {
        /* Welford's update rounds for every term, even a zero, and divides each time. */
        return additions_error(total, at, rules, length) + roundoffs(rules, 8) * size;
    }
    double peak = greater_of(total->above, total->below) * greater_of(at->outer_terms, 1);
    bool is_exact = total->inexact == 0 && peak <= rules->whole_limit;
    if (is_exact && !at->is_scaled) {
        return 0;
    }
    /* Adding a slight term errs by that term at most. */
    double error = additions_error(total, at, rules, length);
    if (total->terms < length) {
        error =
            lesser_of(additions_error(total, at, rules, total->terms) + 2 * total->slight, error);
    }
    /* Terms that are scaled first, as a mean's may be, are no longer whole. They are allowed as
     * much as leaves a lost 1 in sight. */
    error += at->is_scaled ? roundoffs(rules, 2) * size : 0;
    return is_exact ? lesser_of(error, 0.5) : error;
}

static span total_span(const running_total *total, const graph_step *at, const arithmetic *rules,
                       double value, double own) {
    unsigned marks = total->marks;
    if (marks & TOTAL_HAS_NAN) {
        return SPAN_NAN;
    }
    bool may_rise =
        (marks & (DOUBT_ABOVE | TOTAL_HAS_INFINITY)) || total->above + own > rules->largest;
    bool may_fall =
        (marks & (DOUBT_BELOW | TOTAL_HAS_MINUS_INFINITY)) || total->below + own > rules->largest;
    bool may_be_nan = (marks & DOUBT_NAN) || (at->is_running_mean && (may_rise || may_fall)) ||
                      (at->is_mean_square && (marks & TOTAL_HAS_INFINITY));
    if (may_rise && may_fall) {
        return SPAN_ANYTHING;
    }
    if (marks & (TOTAL_HAS_INFINITY | TOTAL_HAS_MINUS_INFINITY)) {
        double infinity = may_rise ? INFINITY : -INFINITY;
        return (span){infinity, infinity, may_be_nan};
    }
    span range = span_widen(span_of(value), 0, total->passed + own);
    if (!isfinite(range.low) || !isfinite(range.high)) {
        return SPAN_ANYTHING;
    }
    return (span){may_fall ? -INFINITY : range.low, may_rise ? INFINITY : range.high, may_be_nan};
}

void total_store(const running_total *total, const graph_step *at, const arithmetic *rules,
                 int64_t length, tile *to, int64_t index) {
    double own = own_error(total, at, rules, (double)length);
    to->value[index] = total->value;
    to->bound[index] = total->passed + own;
    if (to->precise != NULL) {
        mpfr_t view;
        tile_store_precise(to, index, precise_view(&total->precise, view));
    }
    if (total->marks != 0 || !(greater_of(total->above, total->below) + own <= rules->largest)) {
        tile_store_span(to, index, total_span(total, at, rules, to->value[index], own),
                        rules->largest);
    }
}

tile *totals_finish(running_total *totals, int64_t count, const graph_step *at,
                    const arithmetic *rules, int64_t length, bool with_mpfr) {
    tile *made = tile_new(count, with_mpfr);
    for (int64_t i = 0; i < count; i++) {
        total_store(&totals[i], at, rules, length, made, i);
    }
    free(totals);
    return made;
}
