/* The steps that fetch elements or move them, and change none. */
#include "reference/formula/elementwise.h"
#include "reference/formula/evaluation.h"

static tile *tile_for(const formula_evaluator *evaluator, const box *part) {
    return tile_new(box_size(part), evaluator->settings.with_mpfr);
}

/* A box is a series of runs, each of which is consecutive in the step's row-major order. */
static int64_t run_length(const graph_step *at, const box *part) {
    int64_t length = 1;
    for (int axis = part->rank - 1; axis >= 0; axis--) {
        length *= part->count[axis];
        if (part->count[axis] != at->shape.axes[axis].extent) {
            break;
        }
    }
    return length;
}

/* Where the box's element `index` is in the step's row-major order. */
static int64_t place_in_step(const graph_step *at, const box *part, int64_t index) {
    int64_t place = 0;
    int64_t stride = 1;
    for (int axis = part->rank - 1; axis >= 0; axis--) {
        place += (part->first[axis] + index % part->count[axis]) * stride;
        index /= part->count[axis];
        stride *= at->shape.axes[axis].extent;
    }
    return place;
}

tile *evaluate_leaf(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                    const box *part) {
    tile *made = tile_for(evaluator, part);
    if (at->kind == STEP_INPUT) {
        int64_t length = run_length(at, part);
        for (int64_t run = 0; run < made->count; run += length) {
            int64_t first = place_in_step(at, part, run);
            for (int64_t done = 0; done < length; done += TILE_SIZE) {
                evaluator->settings.read(evaluator->settings.context, at->axis, first + done,
                                         lesser_count(length - done, TILE_SIZE),
                                         made->value + run + done);
            }
        }
    } else {
        for (int64_t i = 0; i < made->count; i++) {
            made->value[i] = at->kind == STEP_ARANGE ? (double)(part->first[0] + i) : at->number;
        }
    }
    tile_make_exact(made);
    elementwise_round(made, rules);
    return made;
}

/* Releases `from`. */
static void place_piece(tile *to, const box *whole, tile *from, const box *piece) {
    tile_place(to, whole, from, piece);
    tile_release(from);
}

/* The least box of the operand that holds a part of the view. */
static box viewed_box(const graph_step *at, const box *part) {
    box viewed = {.rank = at->operands[0]->shape.rank};
    for (int axis = 0; axis < viewed.rank; axis++) {
        viewed.first[axis] = at->view.start[axis];
        viewed.count[axis] = 1;
    }
    for (int axis = 0; axis < part->rank; axis++) {
        int64_t stride = at->view.stride[axis];
        int64_t reach = stride * (part->count[axis] - 1);
        if (stride != 0) {
            viewed.first[at->view.from[axis]] +=
                stride * part->first[axis] + lesser_count(reach, 0);
            viewed.count[at->view.from[axis]] += reach < 0 ? -reach : reach;
        }
    }
    return viewed;
}

tile *evaluate_view(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                    const box *part) {
    box viewed = viewed_box(at, part);
    for (int axis = 0; box_size(&viewed) > FETCH_MAX && axis < part->rank; axis++) {
        int64_t half = part->count[axis] / 2;
        if (half > 0 && (at->view.stride[axis] > 1 || at->view.stride[axis] < -1)) {
            tile *made = tile_for(evaluator, part);
            box piece = box_along(part, axis, part->first[axis], half);
            place_piece(made, part, evaluate_view(evaluator, at, rules, &piece), &piece);
            piece = box_along(part, axis, part->first[axis] + half, part->count[axis] - half);
            place_piece(made, part, evaluate_view(evaluator, at, rules, &piece), &piece);
            return made;
        }
    }
    tile *source = evaluate(evaluator, at->operands[0], &viewed);
    int64_t strides[FORMULA_RANK_MAX] = {0};
    box_strides(&viewed, strides);
    tile_layout to = tile_layout_of(part, part);
    tile_layout from = {0};
    bool is_in_order = source->count == box_size(part);
    for (int axis = 0; axis < part->rank; axis++) {
        from.strides[axis] = at->view.stride[axis] * strides[at->view.from[axis]];
        from.offset -= lesser_count(from.strides[axis] * (part->count[axis] - 1), 0);
        is_in_order =
            is_in_order && (part->count[axis] == 1 || from.strides[axis] == to.strides[axis]);
    }
    if (is_in_order) {
        return source;
    }
    tile *made = tile_for(evaluator, part);
    tile_copy_box(made, &to, source, &from, part);
    tile_release(source);
    return made;
}

tile *evaluate_reshape(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                       const box *part) {
    (void)rules;
    tile *made = tile_for(evaluator, part);
    box whole = box_of_step(at->operands[0]);
    int64_t length = run_length(at, part);
    for (int64_t done = 0; done < made->count;) {
        box piece =
            box_piece(&whole, place_in_step(at, part, done), length - done % length, FETCH_MAX);
        tile *source = evaluate(evaluator, at->operands[0], &piece);
        tile_copy(made, done, source, 0, source->count);
        done += source->count;
        tile_release(source);
    }
    return made;
}

tile *evaluate_concat(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                      const box *part) {
    (void)rules;
    int axis = at->axis;
    int64_t seam = at->operands[0]->shape.axes[axis].extent;
    int64_t before = seam - part->first[axis];
    if (before >= part->count[axis]) {
        return evaluate(evaluator, at->operands[0], part);
    }
    if (before <= 0) {
        box piece = box_along(part, axis, -before, part->count[axis]);
        return evaluate(evaluator, at->operands[1], &piece);
    }
    tile *made = tile_for(evaluator, part);
    box piece = box_along(part, axis, part->first[axis], before);
    place_piece(made, part, evaluate(evaluator, at->operands[0], &piece), &piece);
    piece = box_along(part, axis, 0, part->count[axis] - before);
    tile *rest = evaluate(evaluator, at->operands[1], &piece);
    piece.first[axis] = seam;
    place_piece(made, part, rest, &piece);
    return made;
}

int64_t index_along(double index, int64_t extent) {
    double nearest = rint(index);
    if (!(nearest >= (double)-extent && nearest < (double)extent)) {
        return -1;
    }
    return (int64_t)nearest + (nearest < 0 ? extent : 0);
}

box box_of_indices(const box *part, const graph_step *of) {
    box indices = *part;
    for (int axis = 0; axis < part->rank; axis++) {
        if (of->shape.axes[axis].extent == 1) {
            indices = box_along(&indices, axis, 0, 1);
        }
    }
    return indices;
}

box box_of_index(const box *part, const graph_step *of, const box *indices, int64_t index) {
    box slab = *part;
    for (int axis = part->rank - 1; axis >= 0; axis--) {
        if (of->shape.axes[axis].extent != 1) {
            slab.first[axis] = indices->first[axis] + index % indices->count[axis];
            slab.count[axis] = 1;
            index /= indices->count[axis];
        }
    }
    return slab;
}

/* An index that is out of range or in doubt may fetch anything. */
static int64_t certain_index(const tile *indices, int64_t i, int64_t extent) {
    return indices->bound[i] < 0.5 && tile_doubts(indices, i) == 0
               ? index_along(indices->value[i], extent)
               : -1;
}

tile *evaluate_gather(formula_evaluator *evaluator, const graph_step *at, const arithmetic *rules,
                      const box *part) {
    int axis = at->axis;
    int64_t extent = at->operands[0]->shape.axes[axis].extent;
    box index_box = box_of_indices(part, at->operands[1]);
    tile *indices = evaluate(evaluator, at->operands[1], &index_box);
    int64_t lowest = extent;
    int64_t highest = -1;
    for (int64_t i = 0; i < indices->count; i++) {
        int64_t position = certain_index(indices, i, extent);
        lowest = position >= 0 && position < lowest ? position : lowest;
        highest = position > highest ? position : highest;
    }
    /* Indices that lie close together are served from one tile. */
    box near = box_along(part, axis, lowest, highest - lowest + 1);
    int64_t near_size = box_size(&near);
    bool are_near = highest >= 0 && near_size <= FETCH_MAX && near_size <= 64 * box_size(part);
    tile *nearby = are_near ? evaluate(evaluator, at->operands[0], &near) : NULL;

    tile *made = tile_for(evaluator, part);
    tile *anything = tile_new(1, made->precise != NULL);
    anything->value[0] = NAN;
    tile_store_span(anything, 0, SPAN_ANYTHING, rules->largest);
    for (int64_t i = 0; i < indices->count; i++) {
        box slab = box_of_index(part, at->operands[1], &index_box, i);
        tile_layout to = tile_layout_of(part, &slab);
        int64_t position = certain_index(indices, i, extent);
        if (position < 0) {
            tile_copy_box(made, &to, anything, &(tile_layout){0}, &slab);
            continue;
        }
        slab.first[axis] = position;
        tile *source = are_near ? tile_share(nearby) : evaluate(evaluator, at->operands[0], &slab);
        tile_layout from = tile_layout_of(are_near ? &near : &slab, &slab);
        tile_copy_box(made, &to, source, &from, &slab);
        tile_release(source);
    }
    tile_release(anything);
    tile_release(nearby);
    tile_release(indices);
    return made;
}
