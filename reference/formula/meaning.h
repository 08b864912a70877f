/* What the expressions and names of a formula stand for while its graph is built. */
#ifndef REFERENCE_FORMULA_MEANING_H
#define REFERENCE_FORMULA_MEANING_H

#include "reference/formula/graph.h"

typedef enum meaning_kind {
    MEANING_NONE,
    MEANING_TENSOR, /* numbers too */
    MEANING_TUPLE,
    MEANING_DTYPE,
    MEANING_ELLIPSIS
} meaning_kind;

/* What an expression stands for. */
typedef struct meaning {
    meaning_kind kind;
    graph_step *tensor;
    const dtype *type;
    int count;
    const struct meaning *items;
} meaning;

typedef struct name_binding {
    const char *name;
    meaning value;
    const struct name_binding *earlier;
} name_binding;

/* A function that a formula calls, parsed. Reading the formula makes a list of these, so that
 * fitting it, which a sweep does thousands of times, parses nothing. */
typedef struct called_function {
    char name[SYNTAX_NAME_MAX];
    const struct builtin *builtin;
    const struct function_rule *rule;
    syntax_tree parameters, body;
    struct called_function *next;
} called_function;

typedef struct lowering {
    formula_graph *graph;
    called_function *functions; /* grows only while the graph is symbolic */
    const dtype *type;          /* the case's */
    axis_size batch;
    const name_binding *names; /* the latest first */
    int calls;                 /* how deep inside the definitions of functions */
    void **owned;
    size_t owned_count;
} lowering;

void lowering_free(lowering *state);

/* Each is zeroed, and lasts as long as the lowering. */
void *lowering_array(lowering *state, size_t count, size_t size);
meaning *lowering_items(lowering *state, int count);

/* The name is borrowed. */
void lowering_bind(lowering *state, const char *name, meaning value);
const name_binding *lowering_find(const lowering *state, const char *name);

static inline meaning meaning_of(graph_step *tensor) {
    return (meaning){.kind = MEANING_TENSOR, .tensor = tensor};
}

/* Refuses anything else. */
graph_step *meaning_as_tensor(lowering *state, meaning value);

/* A tuple of sizes, or one. If `inferred` is given, one size may be -1, and it is told which. */
step_shape meaning_as_shape(lowering *state, meaning value, int *inferred);

#endif
