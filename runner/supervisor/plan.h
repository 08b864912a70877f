/* Which target runs which case: the tables, cut down by tier, filters and shard. */
#ifndef RUNNER_SUPERVISOR_PLAN_H
#define RUNNER_SUPERVISOR_PLAN_H

#include "reports/record/score.h"
#include "runner/supervisor/targets.h"
#include "runner/tables/table.h"

typedef struct plan {
    case_list list;
    uint32_t *runs_on; /* for each case, a bit for each of the targets that runs it */
    double *costs;     /* of the cases that any runs */
    uint32_t busy;     /* the targets that run any */
    uint64_t digest;   /* of the ids of all shards */
    int64_t shard_index;
    int64_t shard_count;
} plan;

/* Loads the tables. Free the plan even if this fails. */
bool plan_load(plan *work, const run_settings *settings, problem *why);

/* Fails if a filter matches nothing, if nothing is left to run, or if a promise applies to nothing.
 */
bool plan_assign(plan *work, const target_set *chosen, const run_settings *settings, problem *why);

bool plan_has(const plan *work, size_t case_index, size_t target_index);

/* Rough seconds of CPU work. */
double plan_cost(const plan *work, size_t case_index);

/* For the caller to free. */
char *plan_id(const plan *work, size_t case_index, const run_target *target);

/* Tells the score of each thing named on the command line that the result belongs to. */
void plan_note_named(const plan *work, const run_settings *settings, const case_result *result,
                     score *counted);

void plan_free(plan *work);

#endif
