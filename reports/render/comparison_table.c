#include "reports/render/comparison_table.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/render/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 6, BRIEF_ROWS = 5 };

typedef struct section_columns {
    const char *headings[MOST_COLUMNS]; /* after the case's name */
    size_t figures;                     /* how many of them, from the first, are right-aligned */
    void (*fill)(grid *table, const change *shown);
} section_columns;

static const char *or_nothing(const char *given) {
    return given != NULL ? given : "";
}

static void add_standing(grid *table, const snapshot_case *entry) {
    if (entry == NULL) {
        grid_cell(table, "absent");
        return;
    }
    grid_cell(table, "%s%s%s%s", entry->result.known != NULL ? "known " : "",
              result_status_name(entry->result.status), entry->kinds != NULL ? ", " : "",
              or_nothing(entry->kinds));
}

static void fill_verdicts(grid *table, const change *shown) {
    add_standing(table, shown->old);
    add_standing(table, shown->new);
    const case_result *new = shown->new != NULL ? &shown->new->result : &(case_result){0};
    grid_cell(table, "%.300s",
              or_nothing(new->finding_count > 0 ? new->findings[0].message : new->reason));
    grid_cell(table, "%s", shown->kind == CHANGE_BROKE ? or_nothing(new->replay) : "");
}

static void fill_speeds(grid *table, const change *shown) {
    const speed_change *speed = &shown->speed;
    grid_cell(table, "%s", figure_seconds(speed->old_seconds).text);
    grid_cell(table, "%s", figure_seconds(speed->new_seconds).text);
    grid_cell(table, "%s", figure_change(speed->change).text);
    grid_cell(table, "%s%s%s", figure_change(speed->low).text, isnan(speed->low) ? "" : " to ",
              figure_change(speed->high).text);
    grid_cell(table, "%s", or_nothing(speed->remark));
}

static void fill_digests(grid *table, const change *shown) {
    grid_cell(table, "%s", shown->old->result.digest);
    grid_cell(table, "%s", shown->new->result.digest != NULL ? shown->new->result.digest : "none");
    add_standing(table, shown->new);
}

/* For the caller to free. */
static char *describe_metrics(const change *shown) {
    text all = {0};
    for (const declared_metric *metric = shown->metric; metric->name != NULL; metric++) {
        double old = result_metric(&shown->old->result, metric);
        double new = result_metric(&shown->new->result, metric);
        if (metric_changed(metric, old, new)) {
            bool worse = (new > old) == (metric->direction == METRIC_LOWER_IS_BETTER);
            text_add(&all, "%s%s from %s to %s %s (%s)", all.length > 0 ? "; " : "", metric->name,
                     figure_plain(old).text, figure_plain(new).text, metric->unit,
                     worse ? "worse" : "better");
        }
    }
    return text_take(&all);
}

static void fill_metrics(grid *table, const change *shown) {
    char *all = describe_metrics(shown);
    grid_cell(table, "%s", all);
    free(all);
}

static void fill_arithmetic(grid *table, const change *shown) {
    char *all = arithmetic_differences(shown->old, shown->new);
    grid_cell(table, "%s", all);
    free(all);
}

static const section_columns verdicts = {{"old", "new", "detail", "replay"}, 0, fill_verdicts};
static const section_columns speeds = {
    {"old", "new", "change", "interval", "note"}, 4, fill_speeds};
static const section_columns digests = {{"old digest", "new digest", "verdict"}, 0, fill_digests};
static const section_columns arithmetic = {{"change"}, 0, fill_arithmetic};
static const section_columns metrics = {{"change"}, 0, fill_metrics};

static const struct section {
    const char *key; /* in JSON; NULL where the metric gives its name */
    const char *heading;
    const section_columns *columns;
} sections[CHANGE_KIND_COUNT] = {
    [CHANGE_BROKE] = {"broke", "New failures", &verdicts},
    [CHANGE_VANISHED] = {"vanished", "Vanished", &verdicts},
    [CHANGE_NOW_SKIPPED] = {"now-skipped", "Now skipped", &verdicts},
    [CHANGE_SLOWER] = {"slower", "Slower", &speeds},
    [CHANGE_LESS_ACCURATE] = {"less-accurate", "Less accurate", &metrics},
    [CHANGE_UNCHECKED] = {"unchecked", "Could not be checked", &verdicts},
    [CHANGE_INCONCLUSIVE] = {"inconclusive", "Inconclusive", &speeds},
    [CHANGE_ARITHMETIC] = {"arithmetic", "Changed arithmetic", &arithmetic},
    [CHANGE_BITS] = {"bits", "Changed bits", &digests},
    [CHANGE_METRIC] = {NULL, "Changed accuracy", &metrics},
    [CHANGE_FIXED] = {"fixed", "Fixed", &verdicts},
    [CHANGE_VERDICT] = {"verdict", "Other changed verdicts", &verdicts},
    [CHANGE_FASTER] = {"faster", "Faster", &speeds},
    [CHANGE_ADDED] = {"added", "Added", &verdicts},
    [CHANGE_REMOVED] = {"removed", "Removed, and unchecked before", &verdicts},
    [CHANGE_SAME_SPEED] = {"same", "Same speed", &speeds},
};

static void print_verdict(const comparison *compared, markup style, FILE *out) {
    char *summary = comparison_summary(compared);
    fprintf(out, "%s%s: %s\n\n", style == MARKUP_MARKDOWN ? "## " : "",
            figure_outcome(comparison_outcome(compared)), summary);
    free(summary);
}

static void print_scope(const comparison *compared, markup style, FILE *out) {
    fputs("- Old: ", out);
    print_literal(compared->old->title, style, out);
    fputs(". New: ", out);
    print_literal(compared->new->title, style, out);
    fprintf(out, ". %zu case%s in common, %zu timed in both, %zu with bits compared.\n",
            compared->shared, plural(compared->shared), compared->timed, compared->digested);
    if (compared->timed > 0) {
        fprintf(out,
                "- Geometric mean of the times: %s. Threshold %g%%. The intervals%s hold together "
                "with %g%% confidence.\n",
                figure_change(compared->mean_change).text, 100 * compared->rules.threshold,
                compared->rules.paired ? " are paired by round, and" : "", 100 * (1 - SPEED_RISK));
    }
}

static void print_cautions(const comparison *compared, markup style, FILE *out) {
    const char *obstacle = comparison_obstacle(compared);
    if (compared->still_failing > 0) {
        fprintf(out, "- Failing in the same way in both runs: %zu.\n", compared->still_failing);
    }
    if (!compared->same_inputs) {
        fputs("- The seeds differ, so bits and accuracy were not compared.\n", out);
    }
    for (size_t i = 0; i < json_array_size(compared->new->troubles); i++) {
        fputs("- Trouble in the new run: ", out);
        print_literal(or_nothing(json_string_value(json_array_get(compared->new->troubles, i))),
                      style, out);
        fputc('\n', out);
    }
    if (obstacle != NULL) {
        bool failed = comparison_outcome(compared) == OUTCOME_FINDINGS;
        fprintf(out, "- %s: %s.\n", failed ? "Besides" : "Cannot decide", obstacle);
    }
}

static void print_section(const char *heading, size_t count, bool folded, grid *table, markup style,
                          FILE *out) {
    size_t shown = table->count / table->columns - 1;
    bool markdown = style == MARKUP_MARKDOWN;
    if (markdown && folded) {
        fprintf(out, "\n<details><summary>%s (%zu)</summary>\n\n", heading, count);
    } else {
        fprintf(out, markdown ? "\n### %s (%zu)\n\n" : "\n%s (%zu)\n", heading, count);
    }
    grid_print(table, style, out);
    if (shown < count) {
        fprintf(out, "%sand %zu more\n", markdown ? "\n" : "  ", count - shown);
    }
    fputs(markdown && folded ? "\n</details>\n" : "", out);
}

/* How far a case moved, so that a section cut short still shows its largest changes. */
static double weight_of(const change *shown) {
    const declared_metric *metric = shown->metric;
    double weight = metric != NULL
                        ? log((result_metric(&shown->new->result, metric) + metric->scale) /
                              (result_metric(&shown->old->result, metric) + metric->scale))
                        : log1p(shown->speed.change);
    return shown->kind == CHANGE_SAME_SPEED || isnan(weight) ? 0 : fabs(weight);
}

static int heaviest_first(const void *left, const void *right) {
    const change *first = *(const change *const *)left;
    const change *second = *(const change *const *)right;
    int order = (weight_of(first) < weight_of(second)) - (weight_of(first) > weight_of(second));
    return order != 0 ? order : (first > second) - (first < second);
}

static const char *name_of(const change *shown) {
    return shown->new != NULL ? shown->new->name : shown->old->name;
}

static grid grid_of(const comparison *compared, change_kind kind, size_t row_limit) {
    const section_columns *columns = sections[kind].columns;
    const change **rows = memory_array(compared->counts[kind], sizeof(const change *));
    size_t count = 0;
    for (size_t i = 0; i < compared->count; i++) {
        if (compared->changes[i].kind == kind) {
            rows[count++] = &compared->changes[i];
        }
    }
    qsort(rows, count, sizeof(const change *), heaviest_first);
    grid table = {0};
    grid_column(&table, "case", ALIGN_LEFT);
    for (size_t i = 0; columns->headings[i] != NULL; i++) {
        grid_column(&table, columns->headings[i], i < columns->figures ? ALIGN_RIGHT : ALIGN_LEFT);
    }
    for (size_t i = 0; i < count && (row_limit == 0 || i < row_limit); i++) {
        grid_cell(&table, "%s", name_of(rows[i]));
        columns->fill(&table, rows[i]);
    }
    free(rows);
    return table;
}

static void print_environment(json_t *facts, markup style, FILE *out) {
    grid table = {0};
    grid_column(&table, "fact", ALIGN_LEFT);
    grid_column(&table, "old", ALIGN_LEFT);
    grid_column(&table, "new", ALIGN_LEFT);
    for (void *at = json_object_iter(facts); at != NULL; at = json_object_iter_next(facts, at)) {
        grid_cell(&table, "%s", json_object_iter_key(at));
        for (size_t side = 0; side < 2; side++) {
            const char *value = json_string_value(json_array_get(json_object_iter_value(at), side));
            grid_cell(&table, "%s", value != NULL ? value : "absent");
        }
    }
    print_section("Differences in the environment", json_object_size(facts), false, &table, style,
                  out);
}

static void print_details(const comparison *compared, change_kind end, markup style,
                          size_t row_limit, FILE *out) {
    print_scope(compared, style, out);
    print_cautions(compared, style, out);
    for (change_kind kind = 0; kind < end; kind++) {
        if (compared->counts[kind] > 0) {
            grid table = grid_of(compared, kind, row_limit);
            print_section(sections[kind].heading, compared->counts[kind], kind >= CHANGE_ADDED,
                          &table, style, out);
        }
    }
    if (json_object_size(compared->environment) > 0) {
        print_environment(compared->environment, style, out);
    }
}

void comparison_print(const comparison *compared, markup style, size_t row_limit, FILE *out) {
    print_verdict(compared, style, out);
    print_details(compared, CHANGE_KIND_COUNT, style, row_limit, out);
}

void comparison_print_brief(const comparison *compared, markup style, FILE *out) {
    print_details(compared, CHANGE_ADDED, style, BRIEF_ROWS, out);
}

/* For the caller to free. */
static char *describe_regression(const change *shown) {
    const speed_change *speed = &shown->speed;
    if (shown->kind == CHANGE_SLOWER) {
        return text_format(
            "the time rose from %s to %s (%s)", figure_seconds(speed->old_seconds).text,
            figure_seconds(speed->new_seconds).text, figure_change(speed->change).text);
    }
    if (shown->kind == CHANGE_ARITHMETIC) {
        return arithmetic_differences(shown->old, shown->new);
    }
    return shown->kind == CHANGE_LESS_ACCURATE
               ? describe_metrics(shown)
               : text_copy(shown->kind == CHANGE_BITS ? "the output's bits changed"
                                                      : "the case is no longer checked");
}

void comparison_add_to_gate(const comparison *compared, gate_verdict *gate) {
    json_t *regressions = json_array();
    for (const change *shown = compared->changes;
         shown != NULL && shown < compared->changes + compared->count; shown++) {
        /* A new failure shows as one already. */
        if (!comparison_fails_on(compared, shown->kind) || shown->kind == CHANGE_BROKE) {
            continue;
        }
        if (shown->new == NULL) {
            gate_add_trouble(gate, "%s was checked in %s, and has vanished", name_of(shown),
                             compared->old->title);
            continue;
        }
        const case_result *result = &shown->new->result;
        char *what = describe_regression(shown);
        char *message = text_format("against %s, %s", compared->old->title, what);
        json_t *entry = json_pack("{ss si ss ss}", "id", result->id, "device", result->device,
                                  "variant", result->variant, "kind", sections[shown->kind].key);
        field_set_text(entry, "message", message);
        json_array_append_new(regressions, entry);
        free(message);
        free(what);
    }
    gate_add_regressions(gate, regressions);
    json_decref(regressions);
    outcome code = comparison_outcome(compared);
    gate->code = outcome_worse(gate->code, code);
    if (code == OUTCOME_COULD_NOT) {
        gate_add_trouble(gate, "the comparison with %s is undecided: %s", compared->old->title,
                         comparison_obstacle(compared));
    }
}

static void set_if_known(json_t *object, const char *name, double value) {
    if (!isnan(value)) {
        field_set_number(object, name, value);
    }
}

static json_t *side_to_json(const snapshot_case *entry, double seconds) {
    if (entry == NULL) {
        return json_null();
    }
    json_t *side =
        json_pack("{ss sb ss* ss* ss*}", "status", result_status_name(entry->result.status),
                  "known", entry->result.known != NULL, "kinds", entry->kinds, "replay",
                  entry->result.replay, "digest", entry->result.digest);
    for (size_t i = 0; i < entry->result.metric_count; i++) {
        set_if_known(side, entry->result.metrics[i].metric->name,
                     entry->result.metrics[i].values[0]);
    }
    json_object_update(side, entry->result.notes);
    set_if_known(side, "seconds", seconds > 0 ? seconds : NAN);
    return side;
}

static json_t *change_to_json(const change *shown) {
    json_t *entry =
        json_pack("{ss ss so so}", "case", name_of(shown), "kind",
                  shown->kind == CHANGE_METRIC ? shown->metric->name : sections[shown->kind].key,
                  "old", side_to_json(shown->old, shown->speed.old_seconds), "new",
                  side_to_json(shown->new, shown->speed.new_seconds));
    if (sections[shown->kind].columns == &speeds) {
        set_if_known(entry, "change", shown->speed.change);
        set_if_known(entry, "low", shown->speed.low);
        set_if_known(entry, "high", shown->speed.high);
        field_set_text(entry, "note", shown->speed.remark);
    }
    return entry;
}

void comparison_print_json(const comparison *compared, FILE *out) {
    json_t *changes = json_array();
    for (size_t i = 0; i < compared->count; i++) {
        json_array_append_new(changes, change_to_json(&compared->changes[i]));
    }
    json_t *whole = json_pack("{si ss* sO so}", "exit", (int)comparison_outcome(compared),
                              "undecided", comparison_obstacle(compared), "environment",
                              compared->environment, "changes", changes);
    json_dumpf(whole, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    fputc('\n', out);
    json_decref(whole);
}
