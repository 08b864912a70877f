#include "reports/gates/fleet/join.h"
#include "reports/record/record.h"
#include "reports/render/folder.h"
#include "reports/render/verdict_page.h"
#include "runner/cli/against_options.h"
#include "runner/supervisor/record_file.h"

#include <stdlib.h>

typedef struct report_settings {
    against_settings compared;
    const char *out;
    bool overwrite;
} report_settings;

static const option options[] = {
    {"out", OPTION_TEXT, offsetof(report_settings, out), "DIR", .help = "write the reports there"},
    {"overwrite", OPTION_FLAG, offsetof(report_settings, overwrite),
     .help = "replace a record in --out"},
    {0},
};

/* A lone record is rendered where it is if --out is its own folder. */
static bool gather(const report_settings *settings, const places *given, const places *old,
                   problem *why) {
    bool in_place = places_include(given, settings->out);
    if (places_include(old, settings->out) ||
        (in_place && (given->count > 1 || places_hold_shards(given)))) {
        return problem_set(why, "--out %s holds one of the records to read; name another folder",
                           settings->out);
    }
    char *path = text_format("%s/" RECORD_FILE, settings->out);
    bool taken = !in_place && record_file_exists(path);
    free(path);
    if (places_hold_shards(given) || given->count == 1) {
        if (taken && !settings->overwrite) {
            return problem_set(
                why, "%s has a record; name another folder, or replace it with --overwrite",
                settings->out);
        }
        if (in_place) {
            return true;
        }
        bool made = places_hold_shards(given) ? shards_merge(given, settings->out, why)
                                              : join_copy(given->items[0].path, settings->out, why);
        if (made) {
            folder_remove_reports(settings->out);
        }
        return made;
    }
    return !taken ||
           problem_set(
               why,
               "%s has a record, which a fleet's report would not describe; name another folder",
               settings->out);
}

static outcome report_on(const report_settings *settings, const places *given, const places *old,
                         const compare_rules *rules, problem *why) {
    if (!gather(settings, given, old, why)) {
        return problem_outcome(why);
    }
    if (given->count > 1 && !places_hold_shards(given)) {
        return verdict_page_deliver(given, old, rules, settings->out, why);
    }
    return verdict_page_deliver_folder(settings->out, old, rules, why);
}

static outcome report(const void *options_given, word_list operands, problem *why) {
    const report_settings *settings = options_given;
    if (operands.count == 0 || settings->out == NULL) {
        problem_set(why, "%s: assay report DIR... --out DIR",
                    operands.count == 0 ? "report takes result folders"
                                        : "--out DIR is required, for the reports");
        return OUTCOME_BAD_INPUT;
    }
    places given = {0};
    places old = {0};
    compare_rules rules;
    for (size_t i = 0; i < operands.count; i++) {
        places_add(&given, operands.words[i]);
    }
    size_t unreadable = 0;
    for (size_t i = 0; i < given.count; i++) {
        unreadable += given.items[i].header == NULL;
    }
    bool ready = against_prepare(&settings->compared, &rules, &old, why) &&
                 (unreadable < given.count || places_require_readable(&given, why));
    outcome code = ready ? report_on(settings, &given, &old, &rules, why) : problem_outcome(why);
    places_free(&given);
    places_free(&old);
    return code;
}

const command command_report = {
    .name = "report",
    .operands = "DIR...",
    .summary = "Merge shards, or judge a fleet of GPUs, and write the reports",
    .details =
        "A DIR is a result folder, or a folder of them. Shards become one record. Whole runs\n"
        "become a table that names each GPU whose verdicts, bits or speed differ from its "
        "peers'.\n\n"
        "  assay report shards/ --out merged\n"
        "  assay report nodes-590/ --against nodes-580/ --out upgrade\n",
    .options = {options, against_options},
    .settings_size = sizeof(report_settings),
    .run = report,
};
