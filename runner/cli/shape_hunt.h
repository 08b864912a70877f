/* `assay hunt FAMILY.OP`: checks one operation on random shapes, layouts and alignments. */
#ifndef RUNNER_CLI_SHAPE_HUNT_H
#define RUNNER_CLI_SHAPE_HUNT_H

#include "runner/cli/function_request.h"

typedef struct shape_hunt_settings {
    const function_settings *target;
    const char *table; /* that defines the operation; may be NULL */
    double seconds;    /* when to stop; either may be infinite */
    double shapes;
    uint64_t seed;
} shape_hunt_settings;

/* The operands are FAMILY.OP and then any KEY=VALUE that every case is to have. It prints the
 * failing cases as a table. */
outcome shape_hunt_run(const shape_hunt_settings *settings, word_list operands, problem *why);

#endif
