#include "core/memory.h"
#include "core/text.h"
#include "reports/gates/compare/load.h"
#include "reports/gates/compare/speed.h"
#include "reports/render/escape.h"
#include "reports/render/history_table.h"
#include "reports/render/html.h"
#include "runner/cli/command.h"

#include <stdlib.h>

typedef struct history_settings {
    const char *db;
    const char *commit;
    const char *model;
    const char *note;
    const char *threshold;
    const char *format;
    word_list filters;
    bool allow_inconclusive;
} history_settings;

static const option options[] = {
    {"db", OPTION_TEXT, offsetof(history_settings, db), "FILE", NULL, NULL,
     "the history's SQLite file"},
    {"commit", OPTION_TEXT, offsetof(history_settings, commit), "LABEL", NULL, NULL,
     "add: the run's label; accept: the run that becomes the baseline"},
    {"model", OPTION_TEXT, offsetof(history_settings, model), "NAME", NULL, NULL,
     "add: file the run under this name, in place of its device's or machine's"},
    {"note", OPTION_TEXT, offsetof(history_settings, note), "TEXT", NULL, NULL,
     "accept: why the change is intended"},
    {"filter", OPTION_LIST, offsetof(history_settings, filters), "GLOB", NULL, NULL,
     "check, accept, show: only the cases that match"},
    {"threshold", OPTION_TEXT, offsetof(history_settings, threshold), "PERCENT",
     SPEED_DEFAULT_THRESHOLD, NULL, "the least change in time that counts"},
    {"allow-inconclusive", OPTION_FLAG, offsetof(history_settings, allow_inconclusive), NULL, NULL,
     NULL, "check: pass even if some cases cannot be judged"},
    {"format", OPTION_TEXT, offsetof(history_settings, format), "FORMAT", "text",
     "text markdown html", "of check and show"},
    {0},
};

static bool add_runs(const history_settings *settings, word_list places, problem *why) {
    if (places.count == 0) {
        return problem_set(why, "name the run to add: assay history add --db FILE DIR");
    }
    snapshot *runs = memory_array(places.count, sizeof *runs);
    history_addition *additions = memory_array(places.count, sizeof *additions);
    bool added = true;
    for (size_t i = 0; added && i < places.count; i++) {
        added = snapshot_load(&runs[i], places.words[i], why);
        additions[i] = (history_addition){
            .run = &runs[i], .label = settings->commit, .model = settings->model};
    }
    added = added && history_add(settings->db, additions, places.count, why);
    for (size_t i = 0; i < places.count; i++) {
        if (added && additions[i].added > 0) {
            printf("%s: added %zu case%s\n", places.words[i], additions[i].added,
                   plural(additions[i].added));
        } else if (added) {
            printf("%s: already in the history as ", places.words[i]);
            print_literal(additions[i].stored_as, MARKUP_TEXT, stdout);
            puts("; nothing changed");
        }
        if (added && additions[i].remarks.length > 0) {
            char *start = text_format("assay: %s: ", places.words[i]);
            fflush(stdout);
            write_terminal_text(stderr, start, additions[i].remarks.data);
            free(start);
        }
        free(additions[i].remarks.data);
        free(additions[i].stored_as);
        snapshot_free(&runs[i]);
    }
    free(additions);
    free(runs);
    return added;
}

/* Moves the series' baseline, if it is one of those meant. */
static bool move_baseline(history_series *series, const trend *found, const char *commit) {
    if (commit == NULL) {
        series->baseline = found->settled;
        return trend_is_slower(found);
    }
    for (series->baseline = 0; series->baseline < series->count; series->baseline++) {
        if (text_equal(series->points[series->baseline].label, commit)) {
            return true;
        }
    }
    return false;
}

static bool accept_baselines(const history_settings *settings, const review *reviewed,
                             problem *why) {
    history_series *moved = memory_array(reviewed->past->count, sizeof *moved);
    size_t count = 0;
    for (size_t i = 0; i < reviewed->past->count; i++) {
        moved[count] = reviewed->past->series[i];
        count += move_baseline(&moved[count], &reviewed->trends[i], settings->commit);
    }
    bool saved = count > 0 || settings->commit == NULL
                     ? history_save_baselines(settings->db, moved, count, settings->note, why)
                     : problem_set(why, "no run is labelled '%s'; `assay history show` lists them",
                                   settings->commit);
    if (saved) {
        printf("%s %zu case%s\n", count > 0 ? "Accepted" : "Nothing is slower: accepted", count,
               plural(count));
        grid table = {0};
        grid_column(&table, "case", ALIGN_LEFT);
        grid_column(&table, "new baseline", ALIGN_LEFT);
        for (size_t i = 0; i < count; i++) {
            grid_cell(&table, "%s", moved[i].name);
            grid_cell(&table, "%s", moved[i].points[moved[i].baseline].label);
        }
        grid_print(&table, MARKUP_TEXT, stdout);
    }
    free(moved);
    return saved;
}

static outcome act(const history_settings *settings, const char *action, const char *record,
                   const review *reviewed, problem *why) {
    bool checking = text_equal(action, "check");
    markup style = text_equal(settings->format, "markdown") ? MARKUP_MARKDOWN : MARKUP_TEXT;
    bool done = true;
    if (text_equal(action, "accept")) {
        done = accept_baselines(settings, reviewed, why);
    } else if (text_equal(settings->format, "html")) {
        record_reader reader = {.sound = true};
        if (record == NULL || record_open_judged(&reader, record, NULL, why)) {
            html_write_review(record != NULL ? &reader : NULL, reviewed, stdout);
        }
        done = record_close(&reader);
    } else if (checking) {
        review_print_check(reviewed, settings->allow_inconclusive, style, stdout);
    } else {
        review_print_runs(reviewed, style, stdout);
    }
    if (!done) {
        return problem_outcome(why);
    }
    return checking ? review_outcome(reviewed, settings->allow_inconclusive) : OUTCOME_HELD;
}

static bool load(history *past, const history_settings *settings, problem *why) {
    if (!history_load(past, settings->db, settings->filters.words, settings->filters.count, why)) {
        return false;
    }
    return past->count > 0 ||
           problem_environment(why, "no case of %s matches; `assay history show` lists them",
                               settings->db);
}

static outcome examine(const history_settings *settings, const char *action, const char *record,
                       problem *why) {
    history past = {0};
    double threshold = 0;
    if (!speed_parse_threshold(settings->threshold, &threshold, why) ||
        !load(&past, settings, why)) {
        history_free(&past);
        return problem_outcome(why);
    }
    review reviewed = review_make(&past, threshold);
    outcome code = act(settings, action, record, &reviewed, why);
    review_free(&reviewed);
    history_free(&past);
    return code;
}

static bool check_usage(const history_settings *settings, word_list operands, problem *why) {
    static const char actions[] = "add check accept show";
    if (operands.count == 0) {
        return problem_set(why, "history needs an action: add, check, accept or show");
    }
    const char *action = operands.words[0];
    if (!text_has_word(actions, action)) {
        return text_unknown(why, "action", action, actions);
    }
    if (settings->db == NULL) {
        return problem_set(why, "name the history's file with --db FILE");
    }
    if (text_equal(action, "add")) {
        return settings->filters.count == 0 ||
               problem_set(why, "history add stores a whole run; give --filter to check or show");
    }
    size_t most = !text_equal(action, "accept") && text_equal(settings->format, "html") ? 2 : 1;
    if (operands.count > most) {
        return problem_set(why,
                           "history %s does not take '%s': add runs first, and choose cases "
                           "with --filter",
                           action, operands.words[most]);
    }
    return settings->commit == NULL || text_equal(action, "accept") ||
           problem_set(why, "--commit is for history add and history accept");
}

static outcome run_history(const void *given, word_list operands, problem *why) {
    const history_settings *settings = given;
    if (!check_usage(settings, operands, why)) {
        return OUTCOME_BAD_INPUT;
    }
    word_list places = {operands.words + 1, operands.count - 1};
    if (text_equal(operands.words[0], "add")) {
        return add_runs(settings, places, why) ? OUTCOME_HELD : problem_outcome(why);
    }
    return examine(settings, operands.words[0], places.count > 0 ? places.words[0] : NULL, why);
}

const command command_history = {
    .name = "history",
    .operands = "add|check|accept|show [DIR...]",
    .summary = "Keep the times of many runs, and find steps and slow drift in them",
    .details =
        "add     stores result folders or the JSON files that `compare` reads, each only once\n"
        "check   exits 1 if a case is slower than it was, and names the first bad run\n"
        "accept  makes what check finds, or the run of --commit, the new baseline\n"
        "show    lists the runs; --format html plots them, within the report on DIR\n"
        "\n"
        "  assay history add --db speed.db --commit \"$(git rev-parse --short HEAD)\" out/\n"
        "  assay history check --db speed.db\n"
        "  assay history show --db speed.db --format html out/ > report.html",
    .options = {options},
    .settings_size = sizeof(history_settings),
    .run = run_history,
};
