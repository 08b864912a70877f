/* The steps that run along an axis: sums, maxima and scans. */
#include "core/memory.h"
#include "reference/formula/evaluation.h"
#include "reference/formula/stretches.h"
#include "reference/formula/total.h"
#include "reference/wide_vectors.h"

#include <stdlib.h>

/* The lines of a box along an axis. Line `line` of `outer * inner` has `length` elements. */
typedef struct box_lines {
    int64_t outer, length, inner;
} box_lines;

static box_lines lines_of(const box *part, int axis) {
    box_lines lines = {1, part->count[axis], 1};
    for (int i = 0; i < part->rank; i++) {
        lines.outer *= i < axis ? part->count[i] : 1;
        lines.inner *= i > axis ? part->count[i] : 1;
    }
    return lines;
}

typedef struct line_folder {
    void *(*start)(int64_t count); /* states of nothing, to be freed */
    void (*fold)(void *states, int64_t state, const arithmetic *rules, const tile *terms,
                 int64_t first, int64_t stride, int64_t count);
    void (*join)(void *states, const void *later, int64_t count);
} line_folder;

typedef struct line_folding {
    const graph_step *operand;
    const arithmetic *rules;
    const box *whole;
    int axis;
    int64_t lines;
    const line_folder *folder;
} line_folding;

static void *start_lines(const void *context) {
    const line_folding *job = context;
    return job->folder->start(job->lines);
}

static void fold_stretch(formula_evaluator *evaluator, const void *context, int64_t first,
                         int64_t count, void *states) {
    const line_folding *job = context;
    int axis = job->axis;
    box stretch = box_along(job->whole, axis, job->whole->first[axis] + first, count);
    box ends = box_along(&stretch, axis, 0, 1);
    int64_t size = box_size(&stretch);
    for (int64_t done = 0; done < size;) {
        box piece = box_piece(&stretch, done, size - done, TILE_SIZE);
        box piece_ends = box_along(&piece, axis, 0, 1);
        int64_t state = tile_layout_of(&ends, &piece_ends).offset;
        tile *terms = evaluate(evaluator, job->operand, &piece);
        box_lines lines = lines_of(&piece, axis);
        for (int64_t outer = 0; outer < lines.outer; outer++) {
            for (int64_t inner = 0; inner < lines.inner; inner++) {
                job->folder->fold(states, state++, job->rules, terms,
                                  outer * lines.length * lines.inner + inner, lines.inner,
                                  lines.length);
            }
        }
        done += terms->count;
        tile_release(terms);
    }
}

static void join_lines(const void *context, void *states, void *later) {
    const line_folding *job = context;
    job->folder->join(states, later, job->lines);
    free(later);
}

/* Folds every line of `whole` into a state of its own; the states are in row-major order. */
static void fold_lines(formula_evaluator *evaluator, const graph_step *operand,
                       const arithmetic *rules, const box *whole, int axis,
                       const line_folder *folder, void *states) {
    box ends = box_along(whole, axis, 0, 1);
    line_folding folding = {operand, rules, whole, axis, box_size(&ends), folder};
    stretches_take(evaluator,
                   &(stretch_job){.length = whole->count[axis],
                                  .results = folding.lines,
                                  .shortest = 4 * (int64_t)TILE_SIZE,
                                  .context = &folding,
                                  .start = start_lines,
                                  .take = fold_stretch,
                                  .join = join_lines},
                   states);
}

static void *start_sums(int64_t count) {
    return total_start(count, false);
}

static void fold_sum(void *states, int64_t state, const arithmetic *rules, const tile *terms,
                     int64_t first, int64_t stride, int64_t count) {
    total_add((running_total *)states + state, rules, terms, first, stride, count);
}

static void join_sum(void *states, const void *later, int64_t count) {
    totals_join(states, later, count);
}

static const line_folder sums = {start_sums, fold_sum, join_sum};

tile *evaluate_sum(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                   const box *part) {
    int64_t length = at->operands[0]->shape.axes[at->axis].extent;
    box whole = box_along(part, at->axis, 0, length);
    running_total *totals = total_start(box_size(part), evaluator->settings.with_mpfr);
    fold_lines(evaluator, at->operands[0], rules, &whole, at->axis, &sums, totals);
    return totals_finish(totals, box_size(part), at, rules, length, evaluator->settings.with_mpfr);
}

typedef struct running_max {
    double value; /* of the terms that are numbers */
    span range;
    bool has_number;
    precise_real precise;
} running_max;

/* False, and nothing is folded, if a term is NaN or has an error. */
WIDE_VECTORS static bool fold_exact_max(running_max *state, const double *value,
                                        const double *bound, int64_t count) {
    double top = -INFINITY;
    double doubt = 0;
#pragma omp simd reduction(max : top) reduction(+ : doubt)
    for (int64_t i = 0; i < count; i++) {
        top = greater_of(value[i], top);
        doubt += isnan(value[i]) ? 1 : bound[i];
    }
    if (doubt == 0) {
        state->value = greater_of(top, state->value);
        state->range.low = greater_of(top, state->range.low);
        state->range.high = greater_of(top, state->range.high);
        state->has_number = true;
    }
    return doubt == 0;
}

/* A NaN may be passed on or ignored, so a term that may be one does not raise the least result. */
static void fold_max(void *states, int64_t index, const arithmetic *rules, const tile *terms,
                     int64_t first, int64_t stride, int64_t count) {
    (void)rules;
    running_max *state = (running_max *)states + index;
    if (stride == 1 && count >= LONG_RUN && !terms->has_doubts && terms->precise == NULL &&
        fold_exact_max(state, terms->value + first, terms->bound + first, count)) {
        return;
    }
    for (int64_t at = first; at < first + count * stride; at += stride) {
        double value = terms->value[at];

        span term = tile_span(terms, at);
        state->range.low =
            term.may_be_nan ? state->range.low : greater_of(term.low, state->range.low);
        state->range.high = greater_of(term.high, state->range.high);
        state->range.may_be_nan |= term.may_be_nan;
        mpfr_t views[2];
        if (terms->precise != NULL && !isnan(value) &&
            (!state->has_number || mpfr_greater_p(precise_view(&terms->precise[at], views[0]),
                                                  precise_view(&state->precise, views[1])))) {
            state->precise = terms->precise[at];
        }
        state->value = greater_of(value, state->value);
        state->has_number |= !isnan(value);
    }
}

static void *start_maxima(int64_t count) {
    running_max *states = memory_array((size_t)count, sizeof *states);
    for (int64_t i = 0; i < count; i++) {
        states[i] = (running_max){.value = -INFINITY, .range = {-INFINITY, -INFINITY, false}};
    }
    return states;
}

static void join_max(void *states, const void *later, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        running_max *state = (running_max *)states + i;
        const running_max *other = (const running_max *)later + i;
        state->value = greater_of(other->value, state->value);
        state->range.low = greater_of(other->range.low, state->range.low);
        state->range.high = greater_of(other->range.high, state->range.high);
        state->range.may_be_nan |= other->range.may_be_nan;
        state->has_number |= other->has_number;
    }
}

static const line_folder maxima = {start_maxima, fold_max, join_max};

tile *evaluate_max(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                   const box *part) {
    box whole = box_along(part, at->axis, 0, at->operands[0]->shape.axes[at->axis].extent);
    tile *made = tile_new(box_size(part), evaluator->settings.with_mpfr);
    running_max *states = start_maxima(made->count);
    fold_lines(evaluator, at->operands[0], rules, &whole, at->axis, &maxima, states);
    for (int64_t i = 0; i < made->count; i++) {
        made->value[i] = states[i].value;
        if (made->precise != NULL && states[i].has_number) {
            made->precise[i] = states[i].precise;
        } else if (made->precise != NULL) {
            precise_store_double(&made->precise[i], states[i].value);
        }
        tile_store_span(made, i, states[i].range, rules->largest);
    }
    free(states);
    return made;
}

/* Where scans have got to, so that the next piece of a long one does not start again. */
enum { SCAN_MARKS = 64, SCAN_MARK_SPACING = 16 * TILE_SIZE };

typedef struct scan_marks {
    box covered[SCAN_MARKS]; /* from 0 along the axis */
    running_total *totals[SCAN_MARKS];
    int next;
} scan_marks;

void scan_marks_free(scan_marks *marks) {
    for (int i = 0; marks != NULL && i < SCAN_MARKS; i++) {
        free(marks->totals[i]);
    }
    free(marks);
}

static void leave_mark(scan_marks *marks, const box *covered, const running_total *totals,
                       int64_t count) {
    running_total **slot = &marks->totals[marks->next];
    *slot = memory_resize(*slot, (size_t)count, sizeof *totals);
    memcpy(*slot, totals, (size_t)count * sizeof *totals);
    marks->covered[marks->next] = *covered;
    marks->next = (marks->next + 1) % SCAN_MARKS;
}

scan_marks *scan_marks_copy(const scan_marks *marks, int axis) {
    scan_marks *made = marks != NULL ? memory_array(1, sizeof *made) : NULL;
    for (int i = 0; made != NULL && i < SCAN_MARKS && marks->totals[i] != NULL; i++) {
        const box *covered = &marks->covered[i];
        leave_mark(made, covered, marks->totals[i], box_size(covered) / covered->count[axis]);
    }
    return made;
}

/* Loads the furthest mark before a part, and returns its position; 0 if there is none. */
static int64_t resume(const scan_marks *marks, const box *part, int axis, running_total *totals,
                      int64_t count) {
    const running_total *best = NULL;
    int64_t position = 0;
    for (int i = 0; i < SCAN_MARKS && marks->totals[i] != NULL; i++) {
        const box *covered = &marks->covered[i];
        bool fits = covered->count[axis] > position && covered->count[axis] <= part->first[axis];
        for (int other = 0; fits && other < part->rank; other++) {
            fits = other == axis || (covered->first[other] == part->first[other] &&
                                     covered->count[other] == part->count[other]);
        }
        best = fits ? marks->totals[i] : best;
        position = fits ? covered->count[axis] : position;
    }
    if (best != NULL) {
        memcpy(totals, best, (size_t)count * sizeof *totals);
    }
    return position;
}

tile *evaluate_cumsum(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                      const box *part) {
    int axis = at->axis;
    box_lines lines = lines_of(part, axis);
    int64_t count = lines.outer * lines.inner;
    running_total *totals = total_start(count, evaluator->settings.with_mpfr);
    scan_marks **marks = &evaluator->memories[at->index].marks;
    *marks = *marks != NULL ? *marks : memory_array(1, sizeof **marks);

    /* Marks halve the distance that is left, which keeps a scan that is read backward cheap. */
    int64_t start = part->first[axis];
    for (int64_t position = resume(*marks, part, axis, totals, count); position < start;) {
        int64_t left = start - position;
        box skipped = box_along(part, axis, position,
                                left * count > SCAN_MARK_SPACING ? (left + 1) / 2 : left);
        fold_lines(evaluator, at->operands[0], rules, &skipped, axis, &sums, totals);
        position += skipped.count[axis];
        if (position < start) {
            box covered = box_along(part, axis, 0, position);
            leave_mark(*marks, &covered, totals, count);
        }
    }

    tile *terms = evaluate(evaluator, at->operands[0], part);
    tile *made = tile_new(terms->count, terms->precise != NULL);
    for (int64_t outer = 0, i = 0; outer < lines.outer; outer++) {
        for (int64_t along = 0; along < lines.length; along++) {
            for (int64_t inner = 0; inner < lines.inner; inner++, i++) {
                running_total *total = &totals[outer * lines.inner + inner];
                total_add(total, rules, terms, i, 1, 1);
                total_store(total, at, rules, start + along + 1, made, i);
            }
        }
    }
    box covered = box_along(part, axis, 0, start + lines.length);
    if (covered.count[axis] < at->shape.axes[axis].extent) {
        leave_mark(*marks, &covered, totals, count);
    }
    tile_release(terms);
    free(totals);
    return made;
}
