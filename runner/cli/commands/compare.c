#include "core/text.h"
#include "reports/gates/compare/load.h"
#include "reports/render/comparison_table.h"
#include "runner/cli/command.h"

/* Keeps a comment within the 65,536 characters that GitHub takes. */
enum { MARKDOWN_ROWS = 25 };

typedef struct compare_settings {
    const char *threshold;
    const char *accuracy_threshold;
    const char *format;
    bool same_bits;
    bool allow_inconclusive;
    bool all;
} compare_settings;

static const option options[] = {
    {"threshold", OPTION_TEXT, offsetof(compare_settings, threshold), "PERCENT",
     SPEED_DEFAULT_THRESHOLD, NULL, "the least change in time that counts"},
    {"accuracy-threshold", OPTION_TEXT, offsetof(compare_settings, accuracy_threshold), "PERCENT",
     .help = "fail if a case's error grew by more than this, even within tolerance"},
    {"same-bits", OPTION_FLAG, offsetof(compare_settings, same_bits), NULL, NULL, NULL,
     "fail if the bits of any output changed"},
    {"allow-inconclusive", OPTION_FLAG, offsetof(compare_settings, allow_inconclusive), NULL, NULL,
     NULL, "pass even if a slowdown could not be ruled out"},
    {"format", OPTION_TEXT, offsetof(compare_settings, format), "FORMAT", "text",
     "text markdown json", "of the output"},
    {"all", OPTION_FLAG, offsetof(compare_settings, all), NULL, NULL, NULL,
     "do not cut long sections of Markdown short"},
    {0},
};

static void print(const comparison *compared, const compare_settings *settings) {
    if (text_equal(settings->format, "json")) {
        comparison_print_json(compared, stdout);
    } else if (text_equal(settings->format, "markdown")) {
        comparison_print(compared, MARKUP_MARKDOWN, settings->all ? 0 : MARKDOWN_ROWS, stdout);
    } else {
        comparison_print(compared, MARKUP_TEXT, 0, stdout);
    }
}

static outcome run_compare(const void *given, word_list operands, problem *why) {
    const compare_settings *settings = given;
    compare_rules rules = {.same_bits = settings->same_bits,
                           .allow_inconclusive = settings->allow_inconclusive};
    if (operands.count != 2) {
        problem_set(why, "compare takes two result folders or files: assay compare OLD NEW");
        return OUTCOME_BAD_INPUT;
    }
    snapshot old = {0};
    snapshot new = {0};
    outcome code = OUTCOME_BAD_INPUT;
    if (speed_parse_threshold(settings->threshold, &rules.threshold, why) &&
        compare_rules_set_accuracy(&rules, settings->accuracy_threshold, why) &&
        snapshot_load(&old, operands.words[0], why) &&
        snapshot_load(&new, operands.words[1], why)) {
        comparison compared = comparison_make(&old, &new, &rules);
        print(&compared, settings);
        code = comparison_outcome(&compared);
        comparison_free(&compared);
    }
    snapshot_free(&old);
    snapshot_free(&new);
    return code;
}

const command command_compare = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "Say what changed between two runs: verdicts, speed, accuracy and bits",
    .details = "OLD and NEW are result folders, or JSON files of Google Benchmark, nvbench or\n"
               "pytest-benchmark.\n"
               "\n"
               "Exit 1: a slowdown, a new failure, a case that vanished or is now skipped; with\n"
               "--same-bits a changed digest, and with --accuracy-threshold a larger error.\n"
               "Exit 3: nothing to compare, no time in common, or inconclusive cases.\n"
               "\n"
               "  assay compare main/ branch/ --format markdown > comment.md",
    .options = {options},
    .settings_size = sizeof(compare_settings),
    .run = run_compare,
};
