/* The functions that a formula may call, and that its operators stand for. */
#ifndef REFERENCE_FORMULA_BUILTINS_H
#define REFERENCE_FORMULA_BUILTINS_H

#include "reference/formula/primitives.h"

typedef struct builtin {
    const char *names;
    const char *parameters;
    const char *definition; /* in the language itself; it assigns the result to r */
    primitive *build;       /* otherwise */
    step_kind kind;
    const char *listed; /* the parameter whose list may be written without brackets */
} builtin;

/* NULL if there is none. */
const builtin *builtin_find(const char *name);

/* Refuses a name that is no function's, and suggests the nearest. */
graph_step *builtin_refuse(formula_graph *graph, const char *name);

#endif
