#include "reports/gates/compare/speed.h"
#include "runner/cli/run_options.h"
#include "runner/supervisor/run.h"

static const option timing_options[] = {
    {"repeats", OPTION_UNSIGNED, offsetof(run_settings, repeats), "N", "5",
     .help = "fresh processes that time each case"},
    {"cache", OPTION_TEXT, offsetof(run_settings, cache), "STATE", "cold", "cold warm",
     "of the last-level cache before each sample"},
    {"warm-up", OPTION_POSITIVE, offsetof(run_settings, warm_up), "SECONDS",
     .help = "how long to call a case before timing it; without it, until its times settle"},
    {"baseline", OPTION_TEXT, offsetof(run_settings, baseline), "LABEL",
     .help = "exit 1 if another target is slower than this one"},
    {"threshold", OPTION_TEXT, offsetof(run_settings, threshold), "PERCENT",
     SPEED_DEFAULT_THRESHOLD, .help = "the least slowdown that counts against the baseline"},
    {"allow-inconclusive", OPTION_FLAG, offsetof(run_settings, allow_inconclusive),
     .help = "do not exit 3 for cases too noisy to compare with the baseline"},
    {0},
};

static outcome bench(const void *given, word_list suites, problem *why) {
    run_settings settings = *(const run_settings *)given;
    const char *standard[] = {"perf"};
    settings.suites = suites.count > 0 ? suites : (word_list){standard, 1};
    settings.timed = true;
    return run_cases(&settings, why);
}

const command command_bench = {
    .name = "bench",
    .operands = "[SUITE...]",
    .summary = "Check cases, then time those that pass",
    .details = "Without a SUITE, the bundled table `perf` runs.\n\n"
               "  assay bench --out results\n"
               "  assay bench perf-whole --target native --target cub\n"
               "  assay bench --target old=./old.so --target new=./new.so --baseline old\n",
    .options = {selection_options, running_options, timing_options},
    .settings_size = sizeof(run_settings),
    .run = bench,
};
