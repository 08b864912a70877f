/* The bundled cases in the order in which to try them on a planted fault: by tier, then cheapest
 * first. Pinned cases come last, since they were written with a fault in mind. */
#ifndef RUNNER_TABLES_LINEUP_H
#define RUNNER_TABLES_LINEUP_H

#include "runner/tables/table.h"

typedef struct candidate {
    const listed_case *listed;
    tier least_tier;
    double cost;
    double elements; /* by its `size` or `shape`; 0 if it has neither */
    bool pinned;
    bool upstream; /* in one of the five tables that restate other projects' tests */
} candidate;

typedef struct lineup {
    case_list list;
    candidate *first;
    candidate *end;
} lineup;

/* Takes the cases that `chosen` has for a GPU or a host target. Free the lineup even if this fails.
 */
bool lineup_load(lineup *cases, tier chosen, bool on_gpu, problem *why);

void lineup_free(lineup *cases);

#endif
