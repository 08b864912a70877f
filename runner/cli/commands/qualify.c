#include "reports/render/verdict_page.h"
#include "runner/cli/against_options.h"
#include "runner/supervisor/link.h"
#include "runner/supervisor/qualification.h"

typedef struct qualify_settings {
    against_settings compared;
    run_settings run;
    const char *level;
    double soak_seconds;
} qualify_settings;

static const option options[] = {
    {"level", OPTION_TEXT, offsetof(qualify_settings, level), "LEVEL", "standard", QUALIFY_LEVELS,
     "how much to run"},
    {"out", OPTION_TEXT, offsetof(qualify_settings, run.out), "DIR",
     .help = "write the record, the verdict and the reports there"},
    {"soak", OPTION_POSITIVE, offsetof(qualify_settings, soak_seconds), "SECONDS", "600",
     .help = "how long the soak of the level `long` lasts"},
    {"device", OPTION_TEXT, offsetof(qualify_settings, run.device), "N|all", "0",
     .help = "the GPU, or all that CUDA_VISIBLE_DEVICES shows"},
    {"target", OPTION_LIST, offsetof(qualify_settings, run.targets), "T",
     .help = "qualify these, in place of native and NVIDIA's libraries"},
    {"filter", OPTION_LIST, offsetof(qualify_settings, run.filters), "GLOB",
     .help = "only cases whose id matches; it must match some in every stage"},
    {"known", OPTION_LIST, offsetof(qualify_settings, run.known), "FILE",
     .help = "expect these findings, in place of `bundled`"},
    {"seed", OPTION_UNSIGNED, offsetof(qualify_settings, run.seed), "N", "1",
     .help = "of the inputs"},
    {"shard", OPTION_TEXT, offsetof(qualify_settings, run.shard), "I/N", "1/1",
     .help = "only the Ith of N parts of each stage"},
    {"timeout", OPTION_POSITIVE, offsetof(qualify_settings, run.timeout), "SECONDS",
     .help = "for one case"},
    {"resume", OPTION_FLAG, offsetof(qualify_settings, run.resume),
     .help = "continue the run in --out"},
    {"overwrite", OPTION_FLAG, offsetof(qualify_settings, run.overwrite),
     .help = "replace a record in --out"},
    {0},
};

static bool check_usage(const qualify_settings *settings, word_list operands, const places *old,
                        problem *why) {
    if (operands.count > 0) {
        return problem_set(why, "qualify chooses its own suites; `assay run %s` runs that one",
                           operands.words[0]);
    }
    if (settings->run.out == NULL) {
        return problem_set(why, "qualify needs --out DIR for its record");
    }
    if (!text_equal(settings->run.shard, "1/1") &&
        (text_equal(settings->level, "long") || old->count > 0)) {
        return problem_set(why, "--shard goes with neither a soak nor --against; merge the shards "
                                "with `assay report --against OLD`");
    }
    return !places_include(old, settings->run.out) ||
           problem_set(why, "--out and --against name the same record; name another folder");
}

static bool check_gpu(const run_settings *settings, problem *why) {
    int gpus = 0;
    return settings->targets.count > 0 || (link_count_gpus(&gpus, why) && gpus > 0);
}

static outcome qualify(const void *given, word_list operands, problem *why) {
    const qualify_settings *settings = given;
    places old = {0};
    compare_rules rules;
    bool recorded = against_prepare(&settings->compared, &rules, &old, why) &&
                    check_usage(settings, operands, &old, why) && check_gpu(&settings->run, why) &&
                    qualification_run(&settings->run, settings->level, settings->soak_seconds, why);
    outcome code = problem_outcome(why);
    if (recorded) {
        *why = (problem){0};
        code = verdict_page_deliver_folder(settings->run.out, &old, &rules, why);
    }
    places_free(&old);
    return code;
}

const command command_qualify = {
    .name = "qualify",
    .operands = "",
    .summary = "Qualify a GPU and its driver: one verdict, and one record to keep",
    .details = "Checks native and NVIDIA's libraries as machine code and as PTX that the driver "
               "compiles,\n"
               "then times them; `long` adds a soak. It never falls back to the CPU.\n\n"
               "  assay qualify --out before\n"
               "  assay qualify --out after --against before\n",
    .options = {options, against_options},
    .settings_size = sizeof(qualify_settings),
    .run = qualify,
};
