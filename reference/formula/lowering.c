#include "reference/formula/lowering.h"

#include "core/memory.h"
#include "core/text.h"
#include "reference/formula/builtins.h"
#include "reference/formula/functions.h"
#include "reference/formula/shaping.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The steps inside a function's definition belong to the call. */
static void point_at(lowering *state, const syntax_node *node) {
    if (state->calls == 0 && !state->graph->failed) {
        state->graph->source = node->whole;
        state->graph->at = node->at;
    }
}

static graph_step *lower_tensor(lowering *state, const syntax_node *node) {
    meaning value = lower_expression(state, node);
    point_at(state, node);
    return meaning_as_tensor(state, value);
}

static int count_nodes(const syntax_node *first) {
    int count = 0;
    for (; first != NULL; first = first->next) {
        count++;
    }
    return count;
}

static meaning refuse_name(lowering *state, const char *name) {
    if (builtin_find(name) != NULL) {
        return meaning_of(
            graph_refuse(state->graph, "'%s' is a function; call it, as in %s(x)", name, name));
    }
    text known = {0};
    for (const name_binding *bound = state->names; bound != NULL; bound = bound->earlier) {
        if (lowering_find(state, bound->name) == bound) {
            text_add(&known, "%s ", bound->name);
        }
    }
    text_add(&known, "pi inf");
    problem why = {0};
    text_unknown(&why, "name", name, known.data);
    free(known.data);
    return meaning_of(graph_refuse(state->graph, "%s", why.text));
}

static meaning lower_fixed_name(lowering *state, const char *name) {
    static const struct {
        const char *names;
        double number;
    } numbers[] = {
        {"pi", M_PI}, {"inf", INFINITY}, {"nan", NAN}, {"True true", 1}, {"False false", 0}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (text_has_word(numbers[i].names, name)) {
            return meaning_of(step_constant(state->graph, numbers[i].number, 0));
        }
    }
    if (text_has_word("None newaxis", name)) {
        return (meaning){.kind = MEANING_NONE};
    }
    if (text_equal(name, "batch")) {
        return meaning_of(step_of_size(state->graph, state->batch));
    }
    problem ignored;
    const dtype *type = text_equal(name, "dtype") ? state->type : dtype_find(name, &ignored);
    return type != NULL ? (meaning){.kind = MEANING_DTYPE, .type = type} : refuse_name(state, name);
}

typedef struct call_argument {
    const char *keyword; /* or NULL */
    meaning value;
} call_argument;

/* PyTorch's keywords are understood too. */
static bool names_parameter(const char *keyword, const char *parameter) {
    return text_equal(keyword, parameter) ||
           (text_equal(keyword, "dim") && text_equal(parameter, "axis")) ||
           (text_equal(keyword, "keepdim") && text_equal(parameter, "keepdims"));
}

/* Fills in `call->given`. False if the arguments do not fit the parameters. */
static bool match_arguments(primitive_call *call, const builtin *called,
                            const syntax_node *parameters, const call_argument *arguments,
                            int count) {
    int positional = 0;
    while (positional < count && arguments[positional].keyword == NULL) {
        positional++;
    }
    int next = 0;
    int keywords = 0;
    for (const syntax_node *parameter = parameters; parameter != NULL;
         parameter = parameter->next) {
        meaning *value = &call->given[call->count++];
        int found = positional;
        while (found < count && !names_parameter(arguments[found].keyword, parameter->name)) {
            found++;
        }
        if (next < positional && text_equal(called->listed, parameter->name) &&
            arguments[next].value.kind != MEANING_TUPLE) {
            meaning *items = lowering_items(call->state, positional - next);
            *value = (meaning){.kind = MEANING_TUPLE, .count = positional - next, .items = items};
            while (next < positional) {
                *items++ = arguments[next++].value;
            }
        } else if (next < positional) {
            *value = arguments[next++].value;
        } else if (found < count) {
            *value = arguments[found].value;
            keywords++;
        } else if (parameter->kind == SYNTAX_KEYWORD) {
            *value = lower_expression(call->state, parameter->child);
        } else {
            return false;
        }
    }
    return next + keywords == count;
}

/* NULL if there is none of that name. */
static const called_function *function_named(lowering *state, const char *name) {
    for (const called_function *known = state->functions; known != NULL; known = known->next) {
        if (strcmp(known->name, name) == 0) {
            return known;
        }
    }
    const builtin *found = builtin_find(name);
    if (found == NULL) {
        return NULL;
    }
    called_function *made = memory_array(1, sizeof *made);
    *made = (called_function){
        .builtin = found, .rule = function_rule_find(name), .next = state->functions};
    memcpy(made->name, name, strlen(name));
    problem ignored;
    int at = 0;
    syntax_parse(found->parameters, FORM_ITEMS, &made->parameters, &at, &ignored);
    syntax_parse(found->build == NULL ? found->definition : "", FORM_ASSIGNMENTS, &made->body, &at,
                 &ignored);
    return state->functions = made;
}

void called_functions_free(called_function *first) {
    while (first != NULL) {
        called_function *next = first->next;
        syntax_free(&first->parameters);
        syntax_free(&first->body);
        free(first);
        first = next;
    }
}

static meaning expand(const primitive_call *call, const called_function *called) {
    const meaning *value = call->given;
    for (const syntax_node *parameter = called->parameters.first; parameter != NULL;
         parameter = parameter->next) {
        lowering_bind(call->state, parameter->name, *value++);
    }
    lower_assignments(call->state, called->body.first);
    return lowering_find(call->state, "r")->value;
}

static meaning call_builtin(lowering *state, const char *name, const call_argument *arguments,
                            int count) {
    const called_function *called = state->graph->failed ? NULL : function_named(state, name);
    if (called == NULL) {
        return meaning_of(state->graph->failed ? state->graph->steps[0]
                                               : builtin_refuse(state->graph, name));
    }
    const name_binding *outside = state->names;
    state->names = NULL;
    state->calls++;
    primitive_call call = {state, state->graph, called->builtin->kind, .function = called->rule};
    meaning result;
    if (!match_arguments(&call, called->builtin, called->parameters.first, arguments, count)) {
        result = meaning_of(graph_refuse(state->graph, "these arguments do not fit; write %s(%s)",
                                         name, called->builtin->parameters));
    } else {
        result =
            called->builtin->build != NULL ? called->builtin->build(&call) : expand(&call, called);
    }
    state->calls--;
    state->names = outside;
    return result;
}

/* As in `np.exp(x)`. */
static bool is_module(const lowering *state, const syntax_node *node) {
    return node->kind == SYNTAX_NAME && text_has_word("np numpy jnp torch math", node->name) &&
           lowering_find(state, node->name) == NULL;
}

static meaning lower_member(lowering *state, const syntax_node *node) {
    if (is_module(state, node->child)) {
        return lower_fixed_name(state, node->name);
    }
    graph_step *tensor = lower_tensor(state, node->child);
    point_at(state, node);
    if (text_has_word("T mT", node->name)) {
        return call_builtin(state, "transpose", &(call_argument){.value = meaning_of(tensor)}, 1);
    }
    if (text_equal(node->name, "dtype")) {
        return (meaning){.kind = MEANING_DTYPE,
                         .type = tensor->kind == STEP_INPUT ? tensor->type : state->type};
    }
    if (!text_equal(node->name, "shape")) {
        return meaning_of(graph_refuse(
            state->graph, "a tensor has no '%s'; use T, shape or dtype, or call a function",
            node->name));
    }
    meaning *sizes = lowering_items(state, tensor->shape.rank);
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        sizes[axis] = meaning_of(step_of_size(state->graph, tensor->shape.axes[axis]));
    }
    return (meaning){.kind = MEANING_TUPLE, .count = tensor->shape.rank, .items = sizes};
}

/* Of an operator, a function or a method. */
static meaning lower_call(lowering *state, const syntax_node *node, const char *name,
                          const syntax_node *receiver, const syntax_node *first) {
    call_argument *arguments =
        lowering_array(state, (size_t)count_nodes(first) + 1, sizeof *arguments);
    int count = 0;
    if (receiver != NULL) {
        arguments[count++].value = lower_expression(state, receiver);
    }
    for (const syntax_node *given = first; given != NULL; given = given->next) {
        bool is_keyword = given->kind == SYNTAX_KEYWORD;
        arguments[count++] = (call_argument){
            is_keyword ? given->name : NULL,
            lower_expression(state, is_keyword ? given->child : given),
        };
    }
    point_at(state, node);
    return call_builtin(state, name, arguments, count);
}

static bool is_addition(const syntax_node *node) {
    return node->kind == SYNTAX_OPERATOR &&
           (text_equal(node->name, "add") || text_equal(node->name, "subtract"));
}

static bool continues_chain(const syntax_node *node) {
    return is_addition(node) && !node->is_bracketed;
}

/* The terms of `a + b - c` may be added in any order, so the last addition is told how many came
 * before it, and the sum of their terms' magnitudes. `before` gathers both; NULL at the last. */
static graph_step *lower_additions(lowering *state, const syntax_node *node, graph_step *before) {
    formula_graph *graph = state->graph;
    graph_step addition = {.kind = STEP_ADD};
    graph_step *chain = before != NULL ? before : &addition;
    graph_step *left = continues_chain(node->child) ? lower_additions(state, node->child, chain)
                                                    : lower_tensor(state, node->child);
    graph_step *right = lower_tensor(state, node->child->next);
    point_at(state, node);
    addition.operands[0] = left;
    addition.operands[1] =
        text_equal(node->name, "subtract") ? step_unary(graph, STEP_NEGATIVE, right) : right;
    graph_step *sum = step_elementwise(graph, addition);
    if (before != NULL) {
        graph_step *sizes =
            before->chained++ > 0 ? before->operands[2] : step_unary(graph, STEP_ABS, left);
        before->operands[2] =
            step_binary(graph, STEP_ADD, sizes, step_unary(graph, STEP_ABS, right));
    }
    return sum;
}

static graph_step *lower_slice(lowering *state, graph_step *tensor, int axis,
                               const syntax_node *slice) {
    const graph_step *parts[3] = {0};
    const syntax_node *part = slice->child;
    for (int i = 0; i < 3; i++, part = part->next) {
        meaning value = part->kind == SYNTAX_OMITTED ? (meaning){0} : lower_expression(state, part);
        parts[i] = value.kind == MEANING_NONE ? NULL : meaning_as_tensor(state, value);
    }
    point_at(state, slice);
    return step_slice(state->graph, tensor, axis, parts[0], parts[1], parts[2]);
}

static graph_step *lower_indices(lowering *state, const syntax_node *node, graph_step *tensor) {
    formula_graph *graph = state->graph;
    const syntax_node *first = node->child->next;
    meaning *values = lowering_items(state, count_nodes(first));
    int unnamed = tensor->shape.rank;
    int ellipses = 0;
    int gathers = 0;
    meaning *value = values;
    for (const syntax_node *index = first; index != NULL; index = index->next, value++) {
        *value = index->kind == SYNTAX_SLICE ? (meaning){.kind = MEANING_TUPLE}
                                             : lower_expression(state, index);
        ellipses += value->kind == MEANING_ELLIPSIS;
        gathers += value->kind == MEANING_TENSOR && !value->tensor->is_constant;
        unnamed -= value->kind != MEANING_ELLIPSIS && value->kind != MEANING_NONE;
    }
    point_at(state, node);
    if (unnamed < 0 || ellipses > 1) {
        return graph_refuse(graph,
                            "these are too many indices for the shape %s; give at most one for "
                            "each axis, and one '...'",
                            shape_describe(graph, &tensor->shape).text);
    }
    if (gathers > 1) {
        return graph_refuse(graph, "only one index may be a tensor; use take_along_axis");
    }
    int axis = 0;
    value = values;
    for (const syntax_node *index = first; index != NULL && !graph->failed;
         index = index->next, value++) {
        if (index->kind == SYNTAX_SLICE) {
            tensor = lower_slice(state, tensor, axis++, index);
        } else if (value->kind == MEANING_ELLIPSIS) {
            axis += unnamed;
        } else if (value->kind == MEANING_NONE) {
            tensor = step_insert_axes(graph, tensor, axis++, 1);
        } else {
            graph_step *position = meaning_as_tensor(state, *value);
            int after = tensor->shape.rank - axis - 1;
            tensor = position->is_constant ? step_pick(graph, tensor, axis, position)
                                           : step_take(graph, tensor, position, axis);
            axis = tensor->shape.rank - after;
        }
    }
    return tensor;
}

static meaning lower_subscript(lowering *state, const syntax_node *node) {
    meaning whole = lower_expression(state, node->child);
    const syntax_node *index = node->child->next;
    point_at(state, node);
    if (whole.kind != MEANING_TUPLE) {
        return meaning_of(lower_indices(state, node, meaning_as_tensor(state, whole)));
    }
    if (index != NULL && index->next == NULL && index->kind != SYNTAX_SLICE) {
        const graph_step *position = lower_tensor(state, index);
        int64_t at = step_as_whole(state->graph, position, "an index");
        if (position->origin == 0 && at >= -whole.count && at < whole.count) {
            return whole.items[at < 0 ? at + whole.count : at];
        }
    }
    return meaning_of(graph_refuse(
        state->graph, "this list has %d items; pick one with a plain number", whole.count));
}

static meaning lower_tuple(lowering *state, const syntax_node *node) {
    meaning *items = lowering_items(state, count_nodes(node->child));
    int count = 0;
    for (const syntax_node *item = node->child; item != NULL; item = item->next) {
        items[count++] = lower_expression(state, item);
    }
    return (meaning){.kind = MEANING_TUPLE, .count = count, .items = items};
}

meaning lower_expression(lowering *state, const syntax_node *node) {
    formula_graph *graph = state->graph;
    if (graph->failed) {
        return meaning_of(graph->steps[0]);
    }
    point_at(state, node);
    const syntax_node *child = node->child;
    switch (node->kind) {
    case SYNTAX_NUMBER:
        return meaning_of(step_constant(graph, node->number, 0));
    case SYNTAX_NAME: {
        const name_binding *bound = lowering_find(state, node->name);
        return bound != NULL ? bound->value : lower_fixed_name(state, node->name);
    }
    case SYNTAX_STRING: {
        problem why = {0};
        const dtype *type = dtype_find(node->name, &why);
        return type != NULL ? (meaning){.kind = MEANING_DTYPE, .type = type}
                            : meaning_of(graph_refuse(graph, "%s", why.text));
    }
    case SYNTAX_ELLIPSIS:
        return (meaning){.kind = MEANING_ELLIPSIS};
    case SYNTAX_OPERATOR:
        return is_addition(node) ? meaning_of(lower_additions(state, node, NULL))
                                 : lower_call(state, node, node->name, NULL, child);
    case SYNTAX_MEMBER:
        return lower_member(state, node);
    case SYNTAX_CALL:
        if (child->kind == SYNTAX_NAME || child->kind == SYNTAX_MEMBER) {
            bool is_method = child->kind == SYNTAX_MEMBER && !is_module(state, child->child);
            return lower_call(state, node, child->name, is_method ? child->child : NULL,
                              child->next);
        }
        return meaning_of(graph_refuse(graph, "only a function can be called; put * before '('"));
    case SYNTAX_SUBSCRIPT:
        return lower_subscript(state, node);
    case SYNTAX_TUPLE:
        return lower_tuple(state, node);
    default:
        return meaning_of(graph_refuse(graph, "'=' cannot stand here; remove it"));
    }
}

static void assign(lowering *state, const syntax_node *target, meaning value) {
    if (target->kind == SYNTAX_NAME) {
        lowering_bind(state, target->name, value);
        return;
    }
    int count = count_nodes(target->child);
    if (value.kind != MEANING_TUPLE || value.count != count) {
        point_at(state, target);
        graph_refuse(state->graph, "%d names need as many values; write as in a, b = split(x, 2)",
                     count);
        return;
    }
    const meaning *item = value.items;
    for (const syntax_node *name = target->child; name != NULL; name = name->next) {
        assign(state, name, *item++);
    }
}

void lower_assignments(lowering *state, const syntax_node *first) {
    for (const syntax_node *line = first; line != NULL; line = line->next) {
        assign(state, line->child, lower_expression(state, line->child->next));
    }
}
