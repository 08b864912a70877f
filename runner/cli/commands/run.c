#include "runner/supervisor/run.h"
#include "runner/cli/run_options.h"

static outcome run(const void *given, word_list suites, problem *why) {
    run_settings settings = *(const run_settings *)given;
    settings.suites = suites;
    return run_cases(&settings, why);
}

const command command_run = {
    .name = "run",
    .operands = "[SUITE...]",
    .summary = "Check targets against the references",
    .details =
        "A SUITE is a family, a bundled table or the path of a table; `assay --help` lists them.\n"
        "Without any, every family runs.\n\n"
        "  assay run --tier smoke\n"
        "  assay run reduce --target cub --filter '*/max/*'\n"
        "  assay run my-table.yaml --target ./libmine.so --out results\n",
    .options = {selection_options, running_options, debugging_options},
    .settings_size = sizeof(run_settings),
    .run = run,
};
