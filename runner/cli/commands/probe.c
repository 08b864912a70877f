#include "runner/cli/run_options.h"
#include "runner/supervisor/run.h"

static outcome probe(const void *given, word_list operands, problem *why) {
    if (operands.count > 0) {
        problem_set(why,
                    "probe takes no '%s'; name a target with --target, and choose among its cases "
                    "with --filter",
                    operands.words[0]);
        return problem_outcome(why);
    }
    run_settings settings = *(const run_settings *)given;
    const char *suite[] = {"probe"};
    settings.suites = (word_list){suite, 1};
    settings.format = settings.format != NULL ? settings.format : "pretty";
    settings.shows_arithmetic = true;
    return run_cases(&settings, why);
}

const command command_probe = {
    .name = "probe",
    .operands = "",
    .summary = "Measure how a target rounds its sums and matrix products",
    .details =
        "Prints the bits that it keeps of its inputs and in its accumulator, the direction of\n"
        "rounding, whether it flushes subnormals, and whether results repeat and ignore the "
        "batch.\n"
        "`assay compare` says what changed between two records.\n\n"
        "  assay probe --target torch\n"
        "  assay probe --target cublaslt --filter '*/e4m3' --out before\n",
    .options = {selection_options, running_options},
    .settings_size = sizeof(run_settings),
    .run = probe,
};
