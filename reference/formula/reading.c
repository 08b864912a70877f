#include "core/memory.h"
#include "core/text.h"
#include "reference/formula/lowering.h"
#include "reference/formula/plan.h"
#include "reference/formula/shaping.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPE_LENGTH_MAX = 1024 };

typedef struct declared_tensor {
    char name[SYNTAX_NAME_MAX];
    const dtype *type;
    syntax_tree shape;
} declared_tensor;

struct formula {
    char *source;
    syntax_tree tree;
    int input_count, output_count, attribute_count, extent_count;
    declared_tensor inputs[FORMULA_NAMES_MAX], outputs[FORMULA_NAMES_MAX];
    char attributes[FORMULA_NAMES_MAX][SYNTAX_NAME_MAX];
    const char *extents[FORMULA_NAMES_MAX]; /* borrowed from the shapes */
    called_function *functions;
    uint64_t reduced;
    bool mixes_batch;
};

formula_place formula_place_of(const char *source, int offset) {
    formula_place place = {.line = 1, .column = 1};
    for (int i = 0; i < offset; i++) {
        place.line += source[i] == '\n';
        place.column = source[i] == '\n' ? 1 : place.column + 1;
    }
    return place;
}

static bool is_batched(const declared_tensor *tensor) {
    return tensor->shape.first != NULL && tensor->shape.first->kind == SYNTAX_ELLIPSIS;
}

static step_shape lower_shape(lowering *state, const declared_tensor *tensor) {
    step_shape shape = {0};
    for (const syntax_node *item = tensor->shape.first; item != NULL; item = item->next) {
        axis_size size = state->batch;
        if (item->kind != SYNTAX_ELLIPSIS) {
            graph_step *number = meaning_as_tensor(state, lower_expression(state, item));
            size = step_as_size(state->graph, number, "an extent");
        } else if (item != tensor->shape.first) {
            graph_refuse(state->graph, "'...' must come first, as in \"... n\"");
        }
        shape_append(state->graph, &shape, size);
    }
    return shape;
}

/* Whether some axes of extent 1, from `axis` on, can be dropped to give the declared shape from its
 * axis `matched` on. Adds those to `dropped`. */
static bool drop_to_match(const step_shape *shape, int axis, const step_shape *declared,
                          int matched, unsigned *dropped) {
    if (axis == shape->rank) {
        return matched == declared->rank;
    }
    if (matched < declared->rank && axes_agree(shape->axes[axis], declared->axes[matched]) &&
        drop_to_match(shape, axis + 1, declared, matched + 1, dropped)) {
        return true;
    }
    bool drops = axes_agree(shape->axes[axis], AXIS_OF_ONE) &&
                 drop_to_match(shape, axis + 1, declared, matched, dropped);
    *dropped |= (unsigned)drops << axis;
    return drops;
}

static const syntax_node *target_named(const syntax_node *target, const char *name) {
    const syntax_node *found =
        target->kind == SYNTAX_NAME && text_equal(target->name, name) ? target : NULL;
    for (const syntax_node *item = target->child; item != NULL && !found; item = item->next) {
        found = target_named(item, name);
    }
    return found;
}

static graph_step *lower_output(lowering *state, const formula *read, const char *name,
                                const step_shape *declared) {
    formula_graph *graph = state->graph;
    if (read->source == NULL) {
        return graph_add(
            graph, &(graph_step){.kind = STEP_INPUT, .shape = *declared, .type = state->type});
    }
    const syntax_node *last = NULL;
    const syntax_node *target = NULL;
    for (const syntax_node *line = read->tree.first; line != NULL; line = line->next) {
        const syntax_node *found = target_named(line->child, name);
        target = found != NULL ? found : target;
        last = line->child;
    }
    graph->at = target != NULL ? target->at : last != NULL ? last->whole.start : 0;
    if (target == NULL) {
        return graph_refuse(graph, "the output '%s' is never assigned; add a line '%s = ...'", name,
                            name);
    }
    graph_step *value = meaning_as_tensor(state, lowering_find(state, name)->value);
    unsigned dropped = 0;
    if (!drop_to_match(&value->shape, 0, declared, 0, &dropped)) {
        return graph_refuse(graph,
                            "the output '%s' is declared with the shape %s, but this gives it %s; "
                            "change one of them, or stretch the value with broadcast_to",
                            name, shape_describe(graph, declared).text,
                            shape_describe(graph, &value->shape).text);
    }
    return step_drop_axes(graph, value, dropped);
}

static void bind_numbers(lowering *state, const formula *read, const formula_case *chosen) {
    formula_graph *graph = state->graph;
    for (int i = 0; i < read->extent_count; i++) {
        double extent = (double)chosen->extents[i];
        lowering_bind(state, read->extents[i],
                      meaning_of(step_constant(graph, extent, UINT64_C(1) << i)));
    }
    for (int i = 0; i < read->attribute_count; i++) {
        double number = chosen->attributes[i];
        lowering_bind(state, read->attributes[i],
                      meaning_of(step_constant(graph, number, FROM_ARITHMETIC)));
    }
}

/* Fills in a plan whose graph has been started. */
static bool lower_formula(const formula *read, const formula_case *chosen, formula_plan *plan,
                          called_function **functions, formula_place *place) {
    formula_graph *graph = &plan->graph;
    lowering state = {.graph = graph,
                      .functions = read->functions,
                      .type = chosen->type,
                      .batch = {chosen->batch, FROM_BATCH}};
    bind_numbers(&state, read, chosen);

    /* Inputs are bound last, since one may share its name with an extent, as k does. */
    step_shape shapes[2 * FORMULA_NAMES_MAX] = {0};
    const char *at_fault = NULL;
    state.calls++;
    for (int i = 0; i < read->input_count + read->output_count && !graph->failed; i++) {
        bool is_input = i < read->input_count;
        const declared_tensor *tensor =
            is_input ? &read->inputs[i] : &read->outputs[i - read->input_count];
        shapes[i] = lower_shape(&state, tensor);
        if (is_input) {
            const dtype *type = tensor->type != NULL ? tensor->type : chosen->type;
            plan->inputs[i] = graph_add(
                graph,
                &(graph_step){.kind = STEP_INPUT, .shape = shapes[i], .axis = i, .type = type});
        }
        at_fault = graph->failed ? tensor->name : NULL;
    }
    state.calls--;
    for (int i = 0; i < read->input_count; i++) {
        lowering_bind(&state, read->inputs[i].name, meaning_of(plan->inputs[i]));
    }
    lower_assignments(&state, read->tree.first);
    for (int i = 0; i < read->output_count && !graph->failed; i++) {
        const declared_tensor *output = &read->outputs[i];
        plan->outputs[i] = lower_output(&state, read, output->name, &shapes[read->input_count + i]);
        plan->output_types[i] = output->type != NULL       ? output->type
                                : chosen->out_type != NULL ? chosen->out_type
                                                           : chosen->type;
        plan->outputs[i]->in_integers |=
            plan->outputs[i]->is_integer && dtype_is_integer(plan->output_types[i]);
    }
    if (graph->is_symbolic) {
        *functions = state.functions;
    }
    lowering_free(&state);
    if (at_fault != NULL) {
        *place = (formula_place){.name = at_fault};
        problem_prefix(graph->why, "the shape of '%s': ", at_fault);
    } else if (graph->failed) {
        *place = formula_place_of(read->source, graph->at);
    }
    return !graph->failed;
}

/* The plan is symbolic if `functions` is given, which then gets those that the formula calls. */
static formula_plan *make_plan(const formula *read, const formula_case *chosen,
                               called_function **functions, formula_place *place, problem *why) {
    formula_plan *plan = memory_array(1, sizeof *plan);
    plan->source = read->source;
    plan->output_count = read->output_count;
    graph_start(&plan->graph, why);
    plan->graph.is_symbolic = functions != NULL;
    plan->graph.extent_names = read->extents;
    if (!lower_formula(read, chosen, plan, functions, place)) {
        formula_plan_free(plan);
        return NULL;
    }
    return plan;
}

formula_plan *formula_fit(const formula *read, const formula_case *chosen, formula_place *place,
                          problem *why) {
    formula_plan *plan = make_plan(read, chosen, NULL, place, why);
    if (plan != NULL) {
        graph_annotate(&plan->graph, plan->outputs, plan->output_count);
    }
    return plan;
}

void formula_plan_free(formula_plan *plan) {
    if (plan != NULL) {
        graph_free(&plan->graph);
        free(plan);
    }
}

static bool copy_name(char copy[SYNTAX_NAME_MAX], const char *name, formula_place *place,
                      problem *why) {
    place->name = name;
    if (!syntax_is_name(name)) {
        return problem_set(why,
                           "'%.100s' cannot be a name in a formula; use up to %d letters, digits "
                           "and underscores, and start with a letter",
                           name, SYNTAX_NAME_MAX - 1);
    }
    memcpy(copy, name, strlen(name) + 1);
    return true;
}

static bool is_attribute(const formula *read, const char *name) {
    for (int i = 0; i < read->attribute_count; i++) {
        if (text_equal(read->attributes[i], name)) {
            return true;
        }
    }
    return false;
}

static bool find_extents(formula *read, const syntax_node *first, problem *why) {
    for (const syntax_node *node = first; node != NULL; node = node->next) {
        bool is_new = node->kind == SYNTAX_NAME && !is_attribute(read, node->name);
        for (int i = 0; is_new && i < read->extent_count; i++) {
            is_new = !text_equal(read->extents[i], node->name);
        }
        if (is_new && read->extent_count == FORMULA_NAMES_MAX) {
            return problem_set(why, "name at most %d extents", FORMULA_NAMES_MAX);
        }
        if (is_new) {
            read->extents[read->extent_count++] = node->name;
        }
        if (!find_extents(read, node->kind == SYNTAX_CALL ? node->child->next : node->child, why)) {
            return false;
        }
    }
    return true;
}

static bool declare(formula *read, declared_tensor *tensors, const formula_tensor *given, int count,
                    formula_place *place, problem *why) {
    for (int i = 0; i < count; i++) {
        if (!copy_name(tensors[i].name, given[i].name, place, why)) {
            return false;
        }
        bool is_taken = is_attribute(read, given[i].name);
        for (int earlier = 0; earlier < i; earlier++) {
            is_taken = is_taken || text_equal(tensors[earlier].name, given[i].name);
        }
        if (is_taken) {
            return problem_set(why, "the name '%s' is given twice; change one", given[i].name);
        }
        tensors[i].type = given[i].type;
        if (given[i].type != NULL && given[i].type->kind == KIND_COMPLEX) {
            return problem_set(why, "formulas are real; give '%s' a last axis of 2 for its parts",
                               given[i].name);
        }
        int at = 0;
        bool is_read = strlen(given[i].shape) <= SHAPE_LENGTH_MAX
                           ? syntax_parse(given[i].shape, FORM_ITEMS, &tensors[i].shape, &at, why)
                           : problem_set(why, "write at most %d characters", SHAPE_LENGTH_MAX);
        if (!is_read || !find_extents(read, tensors[i].shape.first, why)) {
            return problem_prefix(why, "the shape of '%s': ", given[i].name);
        }
    }
    return true;
}

static bool read_definition(formula *read, const formula_definition *definition,
                            formula_place *place, problem *why) {
    if (definition->input_count > FORMULA_NAMES_MAX || definition->output_count < 1 ||
        definition->output_count > FORMULA_NAMES_MAX ||
        definition->attribute_count > FORMULA_NAMES_MAX) {
        return problem_set(why, "give 1 to %d outputs, and at most as many inputs and attributes",
                           FORMULA_NAMES_MAX);
    }
    read->input_count = definition->input_count;
    read->output_count = definition->output_count;
    read->attribute_count = definition->attribute_count;
    for (int i = 0; i < read->attribute_count; i++) {
        if (!copy_name(read->attributes[i], definition->attributes[i], place, why)) {
            return false;
        }
    }
    if (!declare(read, read->inputs, definition->inputs, read->input_count, place, why) ||
        !declare(read, read->outputs, definition->outputs, read->output_count, place, why)) {
        return false;
    }
    if (definition->source == NULL) {
        return true;
    }
    if (strnlen(definition->source, FORMULA_LENGTH_MAX + 1) > FORMULA_LENGTH_MAX) {
        *place = formula_place_of(definition->source, FORMULA_LENGTH_MAX);
        return problem_set(why, "the formula is longer than %d characters; split the operation",
                           FORMULA_LENGTH_MAX);
    }
    read->source = text_copy(definition->source);
    int at = 0;
    bool is_read = syntax_parse(read->source, FORM_ASSIGNMENTS, &read->tree, &at, why);
    *place = is_read ? (formula_place){0} : formula_place_of(read->source, at);
    return is_read;
}

/* The same name in the definition, which outlives a formula that was refused. */
static const char *name_as_given(const formula *read, const formula_definition *definition,
                                 const char *name) {
    for (int i = 0; i < FORMULA_NAMES_MAX; i++) {
        if (name == read->inputs[i].name || name == read->outputs[i].name) {
            return (name == read->inputs[i].name ? definition->inputs : definition->outputs)[i]
                .name;
        }
    }
    return name;
}

formula *formula_read(const formula_definition *definition, formula_place *place, problem *why) {
    formula *read = memory_array(1, sizeof *read);
    *place = (formula_place){0};
    formula_case unknown = {.type = &dtypes[DTYPE_F32],
                            .batch = EXTENT_UNKNOWN,
                            .extents = (const int64_t[FORMULA_NAMES_MAX]){0},
                            .attributes = (const double[FORMULA_NAMES_MAX]){0}};
    formula_plan *symbolic = read_definition(read, definition, place, why)
                                 ? make_plan(read, &unknown, &read->functions, place, why)
                                 : NULL;
    if (symbolic == NULL) {
        place->name = name_as_given(read, definition, place->name);
        formula_free(read);
        return NULL;
    }
    read->reduced = symbolic->graph.reduced;
    read->mixes_batch = symbolic->graph.mixes_batch;
    formula_plan_free(symbolic);
    return read;
}

void formula_free(formula *read) {
    if (read == NULL) {
        return;
    }
    for (int i = 0; i < FORMULA_NAMES_MAX; i++) {
        syntax_free(&read->inputs[i].shape);
        syntax_free(&read->outputs[i].shape);
    }
    called_functions_free(read->functions);
    syntax_free(&read->tree);
    free(read->source);
    free(read);
}

int formula_extent_count(const formula *read) {
    return read->extent_count;
}

const char *formula_extent_name(const formula *read, int extent) {
    return read->extents[extent];
}

bool formula_reduces_extent(const formula *read, int extent) {
    return read->reduced >> extent & 1;
}

bool formula_input_is_batched(const formula *read, int input) {
    return is_batched(&read->inputs[input]);
}

int formula_input_axes(const formula *read, int input, const char *extents[FORMULA_RANK_MAX]) {
    int count = 0;
    for (const syntax_node *axis = read->inputs[input].shape.first;
         axis != NULL && count < FORMULA_RANK_MAX; axis = axis->next) {
        bool is_extent = axis->kind == SYNTAX_NAME && !is_attribute(read, axis->name);
        extents[count] = is_extent ? axis->name : NULL;
        count += axis->kind != SYNTAX_ELLIPSIS;
    }
    return count;
}

bool formula_output_is_batched(const formula *read, int output) {
    return is_batched(&read->outputs[output]);
}

bool formula_batch_is_independent(const formula *read) {
    return !read->mixes_batch;
}
