#include "suites/families/atomics/cells.h"

#include "reference/exact_sum.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The parts that are wrong in one way, and the worst of them. */
typedef struct tally {
    int64_t count;
    int64_t position;
    int part;
    uint64_t want;
    double error;
} tally;

static void tally_add(tally *wrong, int64_t position, int part, uint64_t want, double error) {
    if (wrong->count++ == 0 || error > wrong->error) {
        *wrong = (tally){wrong->count, position, part, want, error};
    }
}

static bool report(verdict *judged, const atomics_plan *plan, const atomics_tensors *tensors,
                   const tally *wrong, finding found, const char *message) {
    if (wrong->count == 0) {
        return true;
    }
    char start[ELEMENT_TEXT_SIZE];
    char got[ELEMENT_TEXT_SIZE];
    char want[ELEMENT_TEXT_SIZE];
    char input[2 * ELEMENT_TEXT_SIZE];
    atomics_format(plan, atomics_load(plan, tensors->start, wrong->position, wrong->part), start);
    snprintf(input, sizeof input, "element %" PRId64 " of the storage, %s, starting at %s",
             wrong->position, atomics_part_name(wrong->part), start);
    found.input = input;
    found.got =
        atomics_format(plan, atomics_load(plan, tensors->end, wrong->position, wrong->part), got);
    found.want = atomics_format(plan, wrong->want, want);
    found.error = wrong->error;
    return verdict_fail(judged, &found, "%s", message);
}

bool atomics_judge_untouched(verdict *judged, const atomics_plan *plan,
                             const atomics_tensors *tensors) {
    tally gaps = {0};
    tally others = {0};
    int64_t span = view_span(&plan->cell_view);
    int64_t pitch = llabs(plan->cell_view.strides[0]);
    for (int64_t position = 0; position < span; position++) {
        bool is_gap = pitch > 1 && position % pitch != 0;
        for (int part = 0; part < 2; part++) {
            uint64_t start = atomics_load(plan, tensors->start, position, part);
            if ((is_gap || part < plan->first_part || part > plan->last_part) &&
                atomics_load(plan, tensors->end, position, part) != start) {
                tally_add(is_gap ? &gaps : &others, position, part, start, 0);
            }
        }
    }
    finding gap = {.kind = "neighbour-changed", .share = (double)gaps.count / (double)(2 * span)};
    finding other = {.kind = "other-part-changed",
                     .share = (double)others.count / (double)plan->cells};
    bool gaps_held = report(judged, plan, tensors, &gaps, gap, "an element between cells changed");
    return report(judged, plan, tensors, &others, other, "the part that is not updated changed") &&
           gaps_held;
}

static bool totals_are_bounded(const atomics_plan *plan) {
    return !plan->pinned && plan->data == ATOMICS_RANDOM && atomic_is_sum(plan->operation);
}

bool atomics_totals_are_exact(const atomics_plan *plan) {
    bool exact = plan->data == ATOMICS_EXACT;
    return !plan->pinned &&
           (atomic_is_extreme(plan->operation) ? exact || plan->data == ATOMICS_RANDOM
                                               : exact && atomic_is_sum(plan->operation));
}

/* What one part should end with, and how far from it the target ended. */
typedef struct total {
    uint64_t want;
    double error;
} total;

static total exact_total(const atomics_plan *plan, const atomics_tensors *tensors, int64_t cell,
                         int part) {
    const atomic_rules rules = {.operation = plan->operation, .real = plan->type->component};
    int64_t position = view_position(&plan->cell_view, cell);
    uint64_t want = atomics_load(plan, tensors->start, position, part);
    for (int64_t index = cell; index < atomics_updates(plan); index += plan->cells) {
        want = atomic_apply(&rules, want, atomics_load(plan, tensors->operands, index, part), 0);
    }
    double got = atomic_value(rules.real, atomics_load(plan, tensors->end, position, part));
    return (total){want, fabs(got - atomic_value(rules.real, want))};
}

/* The error is a share of the bound n u sum|x|, which holds for n additions in any order (Jeannerod
 * and Rump, 2013). */
static total bounded_total(const atomics_plan *plan, const atomics_tensors *tensors, int64_t cell,
                           int part) {
    const dtype *real = plan->type->component;
    int64_t position = view_position(&plan->cell_view, cell);
    double sign = plan->operation == ATOMIC_SUB ? -1 : 1;
    scalar term = {.real = atomic_value(real, atomics_load(plan, tensors->start, position, part))};
    exact_sum sum;
    exact_sum_start(&sum);
    exact_sum_add(&sum, &term, 1);
    for (int64_t index = cell; index < atomics_updates(plan); index += plan->cells) {
        term.real = sign * atomic_value(real, atomics_load(plan, tensors->operands, index, part));
        exact_sum_add(&sum, &term, 1);
    }
    sum_total exact = exact_sum_total(&sum);
    double got = atomic_value(real, atomics_load(plan, tensors->end, position, part));
    double error = fabs(got - exact.nearest - exact.rest);
    double bound = ldexp((double)atomics_cell_updates(plan) * exact.magnitude, -real->precision);
    return (total){atomic_bits(real, sum_total_round(&exact, real)),
                   error == 0 ? 0 : error / bound};
}

bool atomics_judge_totals(verdict *judged, const atomics_plan *plan,
                          const atomics_tensors *tensors) {
    bool bounded = totals_are_bounded(plan);
    if (!bounded && !atomics_totals_are_exact(plan)) {
        return true;
    }
    tally wrong = {0};
    double worst = 0;
    for (int64_t cell = 0; cell < plan->cells; cell++) {
        for (int part = plan->first_part; part <= plan->last_part; part++) {
            total due = (bounded ? bounded_total : exact_total)(plan, tensors, cell, part);
            worst = fmax(worst, due.error);
            if (!(due.error <= (bounded ? 1 : 0))) {
                tally_add(&wrong, view_position(&plan->cell_view, cell), part, due.want, due.error);
            }
        }
    }
    int64_t parts = plan->cells * (plan->last_part - plan->first_part + 1);
    finding found = {.kind = "wrong-value",
                     .unit = bounded ? "bounds" : "absolute",
                     .share = (double)wrong.count / (double)parts};
    if (bounded) {
        verdict_metric(judged, "bound_used", worst);
    }
    return report(judged, plan, tensors, &wrong, found,
                  "a cell ends with a value that no order of its updates gives");
}
