/* Scattered sums: each term is added to the element that its index names. */
#include "reference/formula/stretches.h"
#include "reference/formula/total.h"

#include <stdlib.h>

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

typedef struct scattering {
    const graph_step *at;
    const arithmetic *rules;
    const box *part;
} scattering;

static void *start_totals(const void *context) {
    return total_start(box_size(((const scattering *)context)->part), false);
}

static void scatter_stretch(formula_evaluator *evaluator, const void *context, int64_t first,
                            int64_t count, void *totals) {
    const scattering *job = context;
    box terms = box_along(job->part, job->at->axis, first, count);
    box whole = box_of_indices(&terms, job->at->operands[1]);
    for (int64_t done = 0, size = box_size(&whole); done < size;) {
        box piece = box_piece(&whole, done, size - done, TILE_SIZE);
        scatter_piece(evaluator, job->at, job->rules, job->part, &piece, totals);
        done += box_size(&piece);
    }
}

static void join_totals(const void *context, void *totals, void *later) {
    totals_join(totals, later, box_size(((const scattering *)context)->part));
    free(later);
}

tile *evaluate_scatter(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                       const box *part) {
    bool with_mpfr = evaluator->settings.with_mpfr;
    running_total *totals = total_start(box_size(part), with_mpfr);
    tile *base = evaluate(evaluator, at->operands[0], part);
    add_slab(totals, rules, part, part, base, tile_layout_of(part, part));
    tile_release(base);

    stretch_job job = {.length = at->operands[1]->shape.axes[at->axis].extent,
                       .results = box_size(part),
                       .shortest = TILE_SIZE,
                       .context = &(scattering){at, rules, part},
                       .start = start_totals,
                       .take = scatter_stretch,
                       .join = join_totals};
    stretches_take(evaluator, &job, totals);
    return totals_finish(totals, job.results, at, rules, job.length + 1, with_mpfr);
}
