#include "runner/cli/run_options.h"
#include "runner/supervisor/plan.h"

#include <stdlib.h>

static void print_ids(const plan *work, const target_set *chosen) {
    for (size_t target = 0; target < chosen->target_count; target++) {
        for (size_t i = 0; i < work->list.count; i++) {
            if (plan_has(work, i, target)) {
                char *id = plan_id(work, i, &chosen->targets[target]);
                puts(id);
                free(id);
            }
        }
    }
}

static outcome list(const void *given, word_list suites, problem *why) {
    run_settings settings = *(const run_settings *)given;
    settings.suites = suites;
    plan work = {0};
    target_set chosen = {0};
    bool planned = plan_load(&work, &settings, why) && targets_choose(&chosen, &settings, why) &&
                   plan_assign(&work, &chosen, &settings, why);
    if (planned) {
        print_ids(&work, &chosen);
    }
    targets_free(&chosen);
    plan_free(&work);
    return planned ? OUTCOME_HELD : problem_outcome(why);
}

const command command_list = {
    .name = "list",
    .operands = "[SUITE...]",
    .summary = "Print the ids of the cases that `run` would check",
    .details = "It takes all of run's options, and ignores those that do not choose cases. A GPU "
               "target's\n"
               "cases can be listed without a GPU.\n",
    .options = {selection_options, running_options},
    .settings_size = sizeof(run_settings),
    .run = list,
};
