#include "reports/render/history_table.h"

#include "core/memory.h"
#include "core/text.h"
#include "reports/render/figures.h"

#include <math.h>
#include <stdlib.h>

static void add_driver_change(text *notes, const history_series *series, size_t point) {
    if (history_driver_changed(series, point)) {
        const char *old = series->points[point - 1].driver;
        const char *new = series->points[point].driver;
        text_add(notes, "driver changed from %s to %s", old != NULL ? old : "unknown",
                 new != NULL ? new : "unknown");
    }
}

static void add_check_row(grid *table, const history_series *series, const trend *found) {
    bool slower = trend_is_slower(found);
    text notes = {0};
    text_add(&notes, "%s", found->remark != NULL ? found->remark : "");
    if (found->verdict == TREND_INCONCLUSIVE && series->gap != NULL) {
        text_add(&notes, ": %.300s", series->gap);
    }
    if (slower) {
        add_driver_change(&notes, series, found->first_bad);
    }
    grid_cell(table, "%s", trend_name(found->verdict));
    grid_cell(table, "%s%s", series->name, series->warm ? " (warm)" : "");
    grid_cell(table, "%s", series->model);
    grid_cell(table, "%s", figure_seconds(found->before).text);
    grid_cell(table, "%s", figure_seconds(found->now).text);
    grid_cell(table, "%s", figure_change(found->now / found->before - 1).text);
    grid_cell(table, "%s", slower ? series->points[found->first_bad].label : "");
    grid_cell(table, "%s", slower ? series->points[found->first_bad].started : "");
    grid_cell(table, "%s", notes.data);
    free(notes.data);
}

void review_print_check(const review *reviewed, bool allow_inconclusive, markup style, FILE *out) {
    static const char *const headings[] = {"trend",  "case",          "device",  "before", "now",
                                           "change", "first bad run", "started", "note"};
    outcome code = review_outcome(reviewed, allow_inconclusive);
    char *summary = review_summary(reviewed);
    fprintf(out, "%s%s: %s\n\n", style == MARKUP_MARKDOWN ? "## " : "", figure_outcome(code),
            summary);
    free(summary);
    grid table = {0};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        grid_column(&table, headings[i], i >= 3 && i <= 5 ? ALIGN_RIGHT : ALIGN_LEFT);
    }
    for (trend_verdict kind = 0; kind < TREND_STEADY; kind++) {
        for (size_t i = 0; i < reviewed->past->count; i++) {
            if (reviewed->trends[i].verdict == kind) {
                add_check_row(&table, &reviewed->past->series[i], &reviewed->trends[i]);
            }
        }
    }
    grid_print(&table, style, out);
    if (code == OUTCOME_FINDINGS) {
        fputs("\nIf that is intended, `assay history accept` makes it the new baseline.\n", out);
    } else if (allow_inconclusive && reviewed->inexcusable > 0) {
        fputs("\n--allow-inconclusive excuses noise, but not a missing time, a doubtful date or a "
              "time several times the earlier one.\n",
              out);
    }
}

static void add_run_row(grid *table, const history_series *series, const trend *found, size_t at) {
    const history_point *point = &series->points[at];
    bool accepted = at > 0 && at == series->baseline;
    const char *aside = ", control moved";
    if (point->held != series->points[series->count - 1].held) {
        aside = point->held ? ", without the launch" : ", includes the launch";
    }
    text notes = {0};
    text_add(&notes, "%s%s%s%s", isnan(found->marks[at].level) ? aside : "",
             found->marks[at].step ? ", new level" : "",
             trend_is_slower(found) && at == found->first_bad ? ", first bad run" : "",
             accepted ? ", accepted" : "");
    if (accepted && series->note != NULL) {
        text_add(&notes, " (%s)", series->note);
    }
    text_add(&notes, "%s", history_driver_changed(series, at) ? ", " : "");
    add_driver_change(&notes, series, at);
    double first = series->points[0].times.mean;
    grid_cell(table, "%s", point->label);
    grid_cell(table, "%s", point->started);
    grid_cell(table, "%s", figure_seconds(exp(point->times.mean)).text);
    grid_cell(table, "%s", figure_change(expm1(point->times.mean - first)).text);
    grid_cell(table, "%s", point->metrics != NULL ? point->metrics : "");
    grid_cell(table, "%s", notes.length > 0 ? notes.data + 2 : "");
    free(notes.data);
}

void review_print_runs(const review *reviewed, markup style, FILE *out) {
    for (size_t i = 0; i < reviewed->past->count; i++) {
        const history_series *series = &reviewed->past->series[i];
        fprintf(out, "%s%s", i > 0 ? "\n" : "", style == MARKUP_MARKDOWN ? "### " : "");
        print_literal(series->name, style, out);
        fputs(series->warm ? " (warm) on " : " on ", out);
        print_literal(series->model, style, out);
        fprintf(out, ": %s\n", trend_name(reviewed->trends[i].verdict));
        grid table = {0};
        grid_column(&table, "run", ALIGN_LEFT);
        grid_column(&table, "started", ALIGN_LEFT);
        grid_column(&table, "time", ALIGN_RIGHT);
        grid_column(&table, "since the first", ALIGN_RIGHT);
        grid_column(&table, "metrics", ALIGN_LEFT);
        grid_column(&table, "note", ALIGN_LEFT);
        for (size_t at = 0; at < series->count; at++) {
            add_run_row(&table, series, &reviewed->trends[i], at);
        }
        grid_print(&table, style, out);
    }
}
