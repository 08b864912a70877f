#include "suites/families/atomics/cells.h"

#include "reference/exact_sum.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The parts that are wrong in one way, and the worst of them. */
typedef struct wrong_parts {
    int64_t count;
    int64_t position;
    int part;
    uint64_t want;
    double error;
} wrong_parts;

static void wrong_parts_add(wrong_parts *wrong, int64_t position, int part, uint64_t want,
                            double error) {
    if (wrong->count++ == 0 || error > wrong->error) {
        *wrong = (wrong_parts){wrong->count, position, part, want, error};
    }
}

static bool report(verdict *judged, const atomics_case *spec, const atomics_tensors *tensors,
                   const wrong_parts *wrong, finding found, const char *message) {
    if (wrong->count == 0) {
        return true;
    }
    char start[ELEMENT_TEXT_SIZE];
    char got[ELEMENT_TEXT_SIZE];
    char want[ELEMENT_TEXT_SIZE];
    char input[2 * ELEMENT_TEXT_SIZE];
    atomics_format(spec, atomics_load(spec, tensors->start, wrong->position, wrong->part), start);
    snprintf(input, sizeof input, "element %" PRId64 " of the storage, %s, starting at %s",
             wrong->position, atomics_part_name(wrong->part), start);
    found.input = input;
    found.got =
        atomics_format(spec, atomics_load(spec, tensors->end, wrong->position, wrong->part), got);
    found.want = atomics_format(spec, wrong->want, want);
    found.error = wrong->error;
    return verdict_fail(judged, &found, "%s", message);
}

bool atomics_judge_untouched(verdict *judged, const atomics_case *spec,
                             const atomics_tensors *tensors) {
    wrong_parts gaps = {0};
    wrong_parts others = {0};
    int64_t span = view_span(&spec->cell_view);
    int64_t pitch = llabs(spec->cell_view.strides[0]);
    for (int64_t position = 0; position < span; position++) {
        bool is_gap = pitch > 1 && position % pitch != 0;
        for (int part = 0; part < 2; part++) {
            uint64_t start = atomics_load(spec, tensors->start, position, part);
            if ((is_gap || part < spec->first_part || part > spec->last_part) &&
                atomics_load(spec, tensors->end, position, part) != start) {
                wrong_parts_add(is_gap ? &gaps : &others, position, part, start, 0);
            }
        }
    }
    finding gap = {.kind = "neighbour-changed", .share = (double)gaps.count / (double)(2 * span)};
    finding other = {.kind = "other-part-changed",
                     .share = (double)others.count / (double)spec->cells};
    bool gaps_held = report(judged, spec, tensors, &gaps, gap, "an element between cells changed");
    return report(judged, spec, tensors, &others, other, "the part that is not updated changed") &&
           gaps_held;
}

static bool totals_are_bounded(const atomics_case *spec) {
    return !spec->pinned && spec->data == ATOMICS_RANDOM && atomic_is_sum(spec->operation);
}

bool atomics_totals_are_exact(const atomics_case *spec) {
    bool exact = spec->data == ATOMICS_EXACT;
    return !spec->pinned &&
           (atomic_is_extreme(spec->operation) ? exact || spec->data == ATOMICS_RANDOM
                                               : exact && atomic_is_sum(spec->operation));
}

/* What one part should end with, and how far from it the target ended. */
typedef struct total {
    uint64_t want;
    double error;
} total;

static total exact_total(const atomics_case *spec, const atomics_tensors *tensors, int64_t cell,
                         int part) {
    const atomic_rules rules = {.operation = spec->operation, .real = spec->type->component};
    int64_t position = view_position(&spec->cell_view, cell);
    uint64_t want = atomics_load(spec, tensors->start, position, part);
    for (int64_t index = cell; index < atomics_updates(spec); index += spec->cells) {
        want = atomic_apply(&rules, want, atomics_load(spec, tensors->operands, index, part), 0);
    }
    double got = atomic_value(rules.real, atomics_load(spec, tensors->end, position, part));
    return (total){want, fabs(got - atomic_value(rules.real, want))};
}

/* The error is a share of the bound n u sum|x|, which holds for n additions in any order (Jeannerod
 * and Rump, 2013). */
static total bounded_total(const atomics_case *spec, const atomics_tensors *tensors, int64_t cell,
                           int part) {
    const dtype *real = spec->type->component;
    int64_t position = view_position(&spec->cell_view, cell);
    double sign = spec->operation == ATOMIC_SUB ? -1 : 1;
    scalar term = {.real = atomic_value(real, atomics_load(spec, tensors->start, position, part))};
    exact_sum sum;
    exact_sum_start(&sum);
    exact_sum_add(&sum, &term, 1);
    for (int64_t index = cell; index < atomics_updates(spec); index += spec->cells) {
        term.real = sign * atomic_value(real, atomics_load(spec, tensors->operands, index, part));
        exact_sum_add(&sum, &term, 1);
    }
    sum_total exact = exact_sum_total(&sum);
    double got = atomic_value(real, atomics_load(spec, tensors->end, position, part));
    double error = fabs(got - exact.nearest - exact.rest);
    double bound = ldexp((double)atomics_cell_updates(spec) * exact.magnitude, -real->precision);
    return (total){atomic_bits(real, sum_total_round(&exact, real)),
                   error == 0 ? 0 : error / bound};
}

bool atomics_judge_totals(verdict *judged, const atomics_case *spec,
                          const atomics_tensors *tensors) {
    bool bounded = totals_are_bounded(spec);
    if (!bounded && !atomics_totals_are_exact(spec)) {
        return true;
    }
    wrong_parts wrong = {0};
    double worst = 0;
    for (int64_t cell = 0; cell < spec->cells; cell++) {
        for (int part = spec->first_part; part <= spec->last_part; part++) {
            total due = (bounded ? bounded_total : exact_total)(spec, tensors, cell, part);
            worst = fmax(worst, due.error);
            if (!(due.error <= (bounded ? 1 : 0))) {
                wrong_parts_add(&wrong, view_position(&spec->cell_view, cell), part, due.want,
                                due.error);
            }
        }
    }
    int64_t parts = spec->cells * (spec->last_part - spec->first_part + 1);
    finding found = {.kind = "wrong-value",
                     .unit = bounded ? "bounds" : "absolute",
                     .share = (double)wrong.count / (double)parts};
    if (bounded) {
        verdict_metric(judged, "bound_used", worst);
    }
    return report(judged, spec, tensors, &wrong, found,
                  "a cell ends with a value that no order of its updates gives");
}
