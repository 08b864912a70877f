#include "reference/formula/evaluation.h"
#include "core/memory.h"
#include "reference/formula/elementwise.h"

#include <stdlib.h>

/* A step keeps its latest tiles if they are dear or are wanted again. All the steps that keep many
 * share one budget. */
enum {
    KEPT_FEW = 8,
    KEPT_MANY = 256,
    KEPT_MANY_IN_ALL = 8 * KEPT_MANY,
    PRODUCT_ROWS = 16 /* that are computed together, so that the right operand is read less often */
};

static bool keeps_many(const graph_step *at) {
    return (at->kind >= STEP_SUM && at->kind <= STEP_MATMUL && at->kind != STEP_CUMSUM) ||
           (at->is_broadcast && at->kind > STEP_VIEW && at->shape.rank > 0);
}

formula_evaluator *formula_evaluator_new(const formula_plan *plan,
                                         const formula_settings *settings) {
    formula_evaluator *made = memory_array(1, sizeof *made);
    *made = (formula_evaluator){
        .plan = plan,
        .settings = *settings,
        .working = arithmetic_of_settings(settings, settings->working),
        .integers = arithmetic_of_settings(settings, WORKING_F64),
        .muted = {-1, -1},
        .memories = memory_array((size_t)plan->graph.count, sizeof *made->memories),
    };
    int64_t dear = 1;
    for (int i = 0; i < plan->graph.count; i++) {
        dear += keeps_many(plan->graph.steps[i]);
    }
    int64_t many = lesser_count(KEPT_MANY, KEPT_FEW + KEPT_MANY_IN_ALL / dear);
    for (int i = 0; i < plan->graph.count; i++) {
        const graph_step *at = plan->graph.steps[i];
        bool is_reused = at->users > 1 || at->is_broadcast;
        made->memories[i].capacity = keeps_many(at) ? (int)many : is_reused ? KEPT_FEW : 0;
        made->memories[i].elements_max = (int64_t)made->memories[i].capacity * TILE_SIZE;
    }
    return made;
}

static kept_tile *kept_at(const step_memory *memory, int age) {
    int slot = memory->oldest + age;
    return &memory->kept[slot < memory->capacity ? slot : slot - memory->capacity];
}

static void forget_oldest(step_memory *memory) {
    tile *held = kept_at(memory, 0)->held;
    memory->elements -= held->count;
    tile_release(held);
    memory->oldest = (memory->oldest + 1) % memory->capacity;
    memory->count--;
}

void formula_evaluator_free(formula_evaluator *evaluator) {
    if (evaluator == NULL) {
        return;
    }
    for (int i = 0; i < evaluator->plan->graph.count; i++) {
        step_memory *memory = &evaluator->memories[i];
        while (memory->count > 0) {
            forget_oldest(memory);
        }
        free(memory->kept);
        tile_release(memory->archive);
        scan_marks_free(memory->marks);
    }
    free(evaluator->memories);
    free(evaluator);
}

/* A mean over the batch for each of many channels comes round again when the ring has lost it. */
static void archive_oldest(step_memory *memory, const graph_step *at) {
    box whole = box_of_step(at);
    if ((at->kind != STEP_SUM && at->kind != STEP_MAX) || box_size(&whole) > memory->elements_max) {
        return;
    }
    const kept_tile *oldest = kept_at(memory, 0);
    if (memory->archive == NULL) {
        memory->archive = tile_new(box_size(&whole), oldest->held->precise != NULL);
        for (int64_t i = 0; i < memory->archive->count; i++) {
            memory->archive->bound[i] = -1;
        }
    }
    tile_place(memory->archive, &whole, oldest->held, &oldest->part);
}

static void keep(step_memory *memory, const graph_step *at, const box *part, tile *held) {
    if (memory->kept == NULL) {
        memory->kept = memory_resize(NULL, (size_t)memory->capacity, sizeof *memory->kept);
    }
    while (memory->count == memory->capacity ||
           (memory->count > 1 && memory->elements + held->count > memory->elements_max)) {
        archive_oldest(memory, at);
        forget_oldest(memory);
    }
    *kept_at(memory, memory->count++) = (kept_tile){*part, held};
    memory->elements += held->count;
}

formula_evaluator *formula_evaluator_fork(const formula_evaluator *parent) {
    formula_evaluator *made = formula_evaluator_new(parent->plan, &parent->settings);
    made->muted = parent->muted;
    for (int i = 0; i < parent->plan->graph.count; i++) {
        const graph_step *at = parent->plan->graph.steps[i];
        const step_memory *known = &parent->memories[i];
        int age = known->count > KEPT_FEW ? known->count - KEPT_FEW : 0;
        for (; (at->kind == STEP_SUM || at->kind == STEP_MAX) && age < known->count; age++) {
            const kept_tile *kept = kept_at(known, age);
            keep(&made->memories[i], at, &kept->part, tile_clone(kept->held));
        }
        made->memories[i].marks = scan_marks_copy(known->marks, at->axis);
    }
    return made;
}

static bool box_holds(const box *whole, const box *part) {
    for (int axis = 0; axis < part->rank; axis++) {
        if (part->first[axis] < whole->first[axis] ||
            part->first[axis] + part->count[axis] > whole->first[axis] + whole->count[axis]) {
            return false;
        }
    }
    return true;
}

static tile *part_of(const kept_tile *kept, const box *part) {
    if (box_size(part) == kept->held->count) {
        return tile_share(kept->held);
    }
    tile *made = tile_new(box_size(part), kept->held->precise != NULL);
    tile_layout to = tile_layout_of(part, part);
    tile_layout from = tile_layout_of(&kept->part, part);
    tile_copy_box(made, &to, kept->held, &from, part);
    return made;
}

/* NULL unless all of the part is there. */
static tile *from_archive(const step_memory *memory, const graph_step *at, const box *part) {
    if (memory->archive == NULL) {
        return NULL;
    }
    tile *found = part_of(&(kept_tile){box_of_step(at), memory->archive}, part);
    for (int64_t i = 0; i < found->count; i++) {
        if (found->bound[i] < 0) {
            tile_release(found);
            return NULL;
        }
    }
    return found;
}

box box_of_step(const graph_step *at) {
    box whole = {.rank = at->shape.rank};
    for (int axis = 0; axis < whole.rank; axis++) {
        whole.count[axis] = at->shape.axes[axis].extent;
    }
    return whole;
}

static tile *evaluate_elementwise(formula_evaluator *evaluator, const graph_step *at,
                                  const arithmetic *rules, const box *part) {
    tile *operands[3] = {0};
    for (int i = 0; i < step_arity(at); i++) {
        operands[i] = evaluate(evaluator, at->operands[i], part);
    }
    tile *result = elementwise_apply(at, rules, operands);
    for (int i = 0; i < 3; i++) {
        tile_release(operands[i]);
    }
    return result;
}

static tile *compute(formula_evaluator *evaluator, const graph_step *at, const box *part) {
    static step_evaluator *const evaluators[] = {
        [STEP_INPUT] = evaluate_leaf,      [STEP_CONSTANT] = evaluate_leaf,
        [STEP_ARANGE] = evaluate_leaf,     [STEP_VIEW] = evaluate_view,
        [STEP_RESHAPE] = evaluate_reshape, [STEP_CONCAT] = evaluate_concat,
        [STEP_GATHER] = evaluate_gather,   [STEP_SUM] = evaluate_sum,
        [STEP_CUMSUM] = evaluate_cumsum,   [STEP_MAX] = evaluate_max,
        [STEP_SCATTER] = evaluate_scatter, [STEP_MATMUL] = evaluate_matmul};
    arithmetic rules = at->kind == STEP_ROUND ? arithmetic_of_dtype(at->type)
                       : at->in_integers      ? evaluator->integers
                                              : evaluator->working;
    /* Any limit is sound. The greatest term of a softmax is 1, so this one is the best there. */
    rules.slight = at->is_rescaled ? rules.roundoff : rules.slight;
    if (at->source.start == evaluator->muted.start && at->source.end == evaluator->muted.end) {
        rules = arithmetic_muted(rules);
    }
    return (at->kind < STEP_NEGATIVE ? evaluators[at->kind] : evaluate_elementwise)(evaluator, at,
                                                                                    &rules, part);
}

/* A few rows of a product are rarely wanted without the next ones. */
static box with_next_rows(const graph_step *product, const step_memory *memory, const box *part) {
    int axis = part->rank - 2;
    int64_t rows = PRODUCT_ROWS;
    while (rows > 1 && 2 * rows * product->shape.axes[axis + 1].extent > memory->elements_max) {
        rows /= 2;
    }
    if (part->count[axis] >= rows || part->count[axis + 1] < 32 || box_size(part) > TILE_SIZE) {
        return *part;
    }
    int64_t first = part->first[axis] / rows * rows;
    int64_t end = (part->first[axis] + part->count[axis] + rows - 1) / rows * rows;
    return box_along(part, axis, first,
                     lesser_count(end, product->shape.axes[axis].extent) - first);
}

tile *evaluate(formula_evaluator *evaluator, const graph_step *at, const box *part) {
    step_memory *memory = &evaluator->memories[at->index];
    if (memory->capacity == 0) {
        return compute(evaluator, at, part);
    }
    for (int age = memory->count - 1; age >= 0; age--) {
        if (box_holds(&kept_at(memory, age)->part, part)) {
            return part_of(kept_at(memory, age), part);
        }
    }
    tile *archived = from_archive(memory, at, part);
    if (archived != NULL) {
        return archived;
    }
    box computed = at->kind == STEP_MATMUL && !evaluator->settings.with_mpfr
                       ? with_next_rows(at, memory, part)
                       : *part;
    keep(memory, at, &computed, compute(evaluator, at, &computed));
    return part_of(kept_at(memory, memory->count - 1), part);
}
