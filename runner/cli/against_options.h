/* The options with which `report` and `qualify` compare GPUs with an earlier run. */
#ifndef RUNNER_CLI_AGAINST_OPTIONS_H
#define RUNNER_CLI_AGAINST_OPTIONS_H

#include "reports/gates/compare/comparison.h"
#include "reports/gates/fleet/places.h"
#include "runner/cli/command.h"

/* The first member of a command's settings. */
typedef struct against_settings {
    word_list against;
    const char *threshold;
    const char *accuracy_threshold;
    bool same_bits;
    bool allow_inconclusive;
} against_settings;

extern const option against_options[];

/* Reads the rules and the earlier records' headers. Free `old` even if this fails. */
bool against_prepare(const against_settings *settings, compare_rules *rules, places *old,
                     problem *why);

#endif
