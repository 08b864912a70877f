/* The operations that tables define under `operations:`. A table sees those of its own file and
 * then those bundled with its family, so a later release that bundles more changes no table. */
#ifndef RUNNER_TABLES_DEFINITIONS_H
#define RUNNER_TABLES_DEFINITIONS_H

#include "runner/tables/document.h"
#include "suites/case.h"

enum { DEFINITIONS_MAX = 1000 };

typedef struct defined_operation {
    family *of;
    char *path;
    size_t line;
    bool in_use; /* the run has cases of it */
} defined_operation;

/* All that a run has read. Start from {0}. */
typedef struct definition_list {
    defined_operation **items;
    size_t count;
} definition_list;

/* Adds the operations of one table of `file`, whose family is `base`. */
bool definitions_read(definition_list *list, const document *file, const node *root,
                      const family *base, problem *why);

/* The operation of that name as the file at `path` sees it; `path` is NULL for the bundled ones
 * alone. NULL, with a suggestion in `why`, if there is none. */
defined_operation *definitions_find(definition_list *list, const char *path, const family *base,
                                    const char *op, problem *why);

/* Refuses an operation if the run has cases of another by that name, whose ids would clash. */
bool definitions_use(definition_list *list, defined_operation *used, problem *why);

void definitions_free(definition_list *list);

#endif
