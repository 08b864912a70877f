#include "runner/cli/against_options.h"

#include "reports/gates/fleet/join.h"

const option against_options[] = {
    {"against", OPTION_LIST, offsetof(against_settings, against), "OLD",
     .help = "say what changed since this record, or this folder of them, pairing GPUs by UUID"},
    {"threshold", OPTION_TEXT, offsetof(against_settings, threshold), "PERCENT",
     SPEED_DEFAULT_THRESHOLD, .help = "the least change in time that counts"},
    {"accuracy-threshold", OPTION_TEXT, offsetof(against_settings, accuracy_threshold), "PERCENT",
     .help = "fail if a case's error grew by more than this since OLD, even within tolerance"},
    {"same-bits", OPTION_FLAG, offsetof(against_settings, same_bits),
     .help = "fail if any output's bits changed since OLD, even within tolerance"},
    {"allow-inconclusive", OPTION_FLAG, offsetof(against_settings, allow_inconclusive),
     .help = "pass even if a speed could not be judged, against OLD or among peers"},
    {0},
};

bool against_prepare(const against_settings *settings, compare_rules *rules, places *old,
                     problem *why) {
    *rules = (compare_rules){.same_bits = settings->same_bits,
                             .allow_inconclusive = settings->allow_inconclusive};
    for (size_t i = 0; i < settings->against.count; i++) {
        places_add(old, settings->against.words[i]);
    }
    return speed_parse_threshold(settings->threshold, &rules->threshold, why) &&
           compare_rules_set_accuracy(rules, settings->accuracy_threshold, why) &&
           places_require_readable(old, why) &&
           (!places_hold_shards(old) ||
            problem_set(why, "--against names shards; merge them first with `assay report`")) &&
           places_require_distinct_gpus(old, why);
}
