/* The steps that run along an axis: sums, maxima, scans and scattered sums. */
#include "core/memory.h"
#include "reference/formula/evaluation.h"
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
    void (*join)(void *states, const void *later, int64_t state);
} line_folder;

static void fold_in_turn(formula_evaluator *evaluator, const graph_step *operand,
                         const arithmetic *rules, const box *whole, int axis,
                         const line_folder *folder, void *states) {
    box ends = box_along(whole, axis, 0, 1);
    int64_t size = box_size(whole);
    for (int64_t done = 0; done < size;) {
        box piece = box_piece(whole, done, size - done, TILE_SIZE);
        box piece_ends = box_along(&piece, axis, 0, 1);
        int64_t state = tile_layout_of(&ends, &piece_ends).offset;
        tile *terms = evaluate(evaluator, operand, &piece);
        box_lines lines = lines_of(&piece, axis);
        for (int64_t outer = 0; outer < lines.outer; outer++) {
            for (int64_t inner = 0; inner < lines.inner; inner++) {
                folder->fold(states, state++, rules, terms,
                             outer * lines.length * lines.inner + inner, lines.inner, lines.length);
            }
        }
        done += terms->count;
        tile_release(terms);
    }
}

/* Folds every line of `whole` into a state of its own; the states are in row-major order. Long
 * lines are cut into stretches for the threads, in a way that their number does not change. */
static void fold_lines(formula_evaluator *evaluator, const graph_step *operand,
                       const arithmetic *rules, const box *whole, int axis,
                       const line_folder *folder, void *states) {
    enum { SHARED_LINE = 1 << 16, STRETCH_MIN = 1 << 12, STRETCHES_MAX = 128 };
    int64_t length = whole->count[axis];
    box heads = box_along(whole, axis, whole->first[axis], 1);
    int64_t lines = box_size(&heads);
    if (length < SHARED_LINE || lines > TILE_SIZE || evaluator->settings.with_mpfr ||
        evaluator->is_helper) {
        fold_in_turn(evaluator, operand, rules, whole, axis, folder, states);
        return;
    }
    /* The sums on which the terms depend are then known to every thread. */
    tile_release(evaluate(evaluator, operand, &heads));
    int64_t stretches = lesser_count(length / STRETCH_MIN, STRETCHES_MAX);
    void *parts[STRETCHES_MAX];
#pragma omp parallel
    {
        formula_evaluator *helper = formula_evaluator_fork(evaluator);
        helper->is_helper = true;
#pragma omp for schedule(static) nowait
        for (int64_t i = 0; i < stretches; i++) {
            int64_t first = length * i / stretches;
            box stretch = box_along(whole, axis, whole->first[axis] + first,
                                    length * (i + 1) / stretches - first);
            parts[i] = folder->start(lines);
            fold_in_turn(helper, operand, rules, &stretch, axis, folder, parts[i]);
        }
        formula_evaluator_free(helper);
    }
    for (int64_t i = 0; i < stretches; i++) {
        for (int64_t line = 0; line < lines; line++) {
            folder->join(states, parts[i], line);
        }
        free(parts[i]);
    }
}

static void *start_sums(int64_t count) {
    return total_start(count, false);
}

static void fold_sum(void *states, int64_t state, const arithmetic *rules, const tile *terms,
                     int64_t first, int64_t stride, int64_t count) {
    total_add((running_total *)states + state, rules, terms, first, stride, count);
}

static void join_sum(void *states, const void *later, int64_t state) {
    total_join((running_total *)states + state, (const running_total *)later + state);
}

static const line_folder sums = {start_sums, fold_sum, join_sum};

static tile *store_totals(const formula_evaluator *evaluator, const graph_step *at,
                          const arithmetic *rules, running_total *totals, int64_t count,
                          int64_t length) {
    tile *made = tile_new(count, evaluator->settings.with_mpfr);
    for (int64_t i = 0; i < count; i++) {
        total_store(&totals[i], at, rules, length, made, i);
    }
    free(totals);
    return made;
}

tile *evaluate_sum(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                   const box *part) {
    int64_t length = at->operands[0]->shape.axes[at->axis].extent;
    box whole = box_along(part, at->axis, 0, length);
    running_total *totals = total_start(box_size(part), evaluator->settings.with_mpfr);
    fold_lines(evaluator, at->operands[0], rules, &whole, at->axis, &sums, totals);
    return store_totals(evaluator, at, rules, totals, box_size(part), length);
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

static void join_max(void *states, const void *later, int64_t index) {
    running_max *state = (running_max *)states + index;
    const running_max *other = (const running_max *)later + index;
    state->value = greater_of(other->value, state->value);
    state->range.low = greater_of(other->range.low, state->range.low);
    state->range.high = greater_of(other->range.high, state->range.high);
    state->range.may_be_nan |= other->range.may_be_nan;
    state->has_number |= other->has_number;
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

/* Adds terms, which lie as `from` says, to the totals of `target`, which is within `part`. */
static void add_slab(running_total *totals, const arithmetic *rules, const box *part,
                     const box *target, const tile *terms, tile_layout from) {
    tile_layout layout = tile_layout_of(part, target);
    int64_t position[FORMULA_RANK_MAX] = {0};
    for (int64_t left = box_size(target); left > 0; left--) {
        total_add(&totals[layout.offset], rules, terms, from.offset, 1, 1);
        for (int axis = part->rank - 1; axis >= 0; axis--) {
            int64_t move = position[axis] + 1 < target->count[axis] ? 1 : -position[axis];
            position[axis] += move;
            layout.offset += move * layout.strides[axis];
            from.offset += move * from.strides[axis];
            if (move == 1) {
                break;
            }
        }
    }
}

/* Terms whose index is in doubt may land or not, wherever it reaches. Releases `terms`. */
static tile *in_doubt(tile *terms, bool lands_in_truth, const arithmetic *rules) {
    tile *made = tile_clone(terms);
    for (int64_t i = 0; i < made->count; i++) {
        made->value[i] = lands_in_truth ? made->value[i] : NAN;
        tile_store_span(made, i, span_join(tile_span(terms, i), span_of(0)), rules->largest);
    }
    tile_release(terms);
    return made;
}

static void scatter_piece(formula_evaluator *evaluator, const graph_step *at,
                          const arithmetic *rules, const box *part, const box *index_box,
                          running_total *totals) {
    int axis = at->axis;
    int64_t extent = at->shape.axes[axis].extent;
    int64_t end = part->first[axis] + part->count[axis];
    box all_terms = box_along(part, axis, index_box->first[axis], index_box->count[axis]);
    tile *indices = evaluate(evaluator, at->operands[1], index_box);
    /* Fetching terms one by one pays only if they are many to an index, or few land here. */
    bool fetches_all = box_size(&all_terms) <= FETCH_MAX && 32 * part->count[axis] >= extent;
    tile *all = fetches_all ? evaluate(evaluator, at->operands[2], &all_terms) : NULL;
    for (int64_t i = 0; i < indices->count; i++) {
        int64_t position = index_along(indices->value[i], extent);
        bool is_certain = indices->bound[i] < 0.5 && tile_doubts(indices, i) == 0;
        int64_t from = is_certain && position > part->first[axis] ? position : part->first[axis];
        for (int64_t to = from; to < (is_certain ? lesser_count(position + 1, end) : end); to++) {
            span reach = is_certain ? SPAN_ANYTHING : span_widen(tile_span(indices, i), 0, 0.5);
            if (!span_holds(reach, (double)to) && !span_holds(reach, (double)(to - extent))) {
                continue;
            }
            box slab = box_of_index(&all_terms, at->operands[1], index_box, i);
            bool is_fetched = fetches_all && is_certain;
            tile *terms =
                is_fetched ? tile_share(all) : evaluate(evaluator, at->operands[2], &slab);
            terms = is_certain ? terms : in_doubt(terms, to == position, rules);
            tile_layout layout = tile_layout_of(is_fetched ? &all_terms : &slab, &slab);
            slab.first[axis] = to;
            add_slab(totals, rules, part, &slab, terms, layout);
            tile_release(terms);
        }
    }
    tile_release(all);
    tile_release(indices);
}

tile *evaluate_scatter(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                       const box *part) {
    running_total *totals = total_start(box_size(part), evaluator->settings.with_mpfr);
    tile *base = evaluate(evaluator, at->operands[0], part);
    add_slab(totals, rules, part, part, base, tile_layout_of(part, part));
    tile_release(base);

    int64_t length = at->operands[1]->shape.axes[at->axis].extent;
    box all_terms = box_along(part, at->axis, 0, length);
    box whole = box_of_indices(&all_terms, at->operands[1]);
    for (int64_t done = 0, size = box_size(&whole); done < size;) {
        box piece = box_piece(&whole, done, size - done, TILE_SIZE);
        scatter_piece(evaluator, at, rules, part, &piece, totals);
        done += box_size(&piece);
    }
    return store_totals(evaluator, at, rules, totals, box_size(part), length + 1);
}
