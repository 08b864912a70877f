#include "reports/render/verdict_page.h"

#include "core/fields.h"
#include "core/files.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/render/comparison_table.h"
#include "reports/render/escape.h"
#include "reports/render/figures.h"
#include "reports/render/folder.h"
#include "reports/render/grid.h"
#include "reports/render/html.h"

#include <stdlib.h>

enum { COLUMNS = 10, PASSING_ROWS_ON_SCREEN = 8 };

static const char *const headings[COLUMNS] = {"verdict", "host",  "identity",    "model",
                                              "driver",  "peers", "against old", "results",
                                              "health",  "record"};
static const outcome worst_first[] = {OUTCOME_FINDINGS, OUTCOME_COULD_NOT, OUTCOME_HELD};

static const char *cell_of(const fleet_device *row, size_t column) {
    const char *cells[COLUMNS] = {figure_outcome(row->code),
                                  row->host,
                                  row->identity,
                                  row->model,
                                  row->driver,
                                  row->peers,
                                  row->against,
                                  row->results,
                                  row->health,
                                  row->place};
    return cells[column] != NULL ? cells[column] : "";
}

static size_t count_of(const fleet *judged, outcome code) {
    size_t count = 0;
    for (size_t i = 0; i < judged->count; i++) {
        count += judged->devices[i].code == code;
    }
    return count;
}

/* For the caller to free. */
static const fleet_device **sorted_rows(const fleet *judged) {
    const fleet_device **rows = memory_array(judged->count, sizeof(const fleet_device *));
    size_t count = 0;
    for (size_t rank = 0; rank < COUNT_OF(worst_first); rank++) {
        for (size_t i = 0; i < judged->count; i++) {
            if (judged->devices[i].code == worst_first[rank]) {
                rows[count++] = &judged->devices[i];
            }
        }
    }
    return rows;
}

static void print_counts(const fleet *judged, FILE *out) {
    fprintf(out, "of %zu device%s, %zu passed, %zu failed and %zu could not be judged",
            judged->count, plural(judged->count), count_of(judged, OUTCOME_HELD),
            count_of(judged, OUTCOME_FINDINGS), count_of(judged, OUTCOME_COULD_NOT));
}

static void print_lone_row(const fleet_device *row, markup style, FILE *out) {
    for (size_t i = 1; i < COLUMNS; i++) {
        if (cell_of(row, i)[0] != '\0') {
            fprintf(out, "- %s: ", headings[i]);
            print_literal(cell_of(row, i), style, out);
            fputc('\n', out);
        }
    }
}

static void print_table(const fleet *judged, markup style, FILE *out) {
    const fleet_device **rows = sorted_rows(judged);
    size_t passed = count_of(judged, OUTCOME_HELD);
    size_t hidden = style == MARKUP_TEXT && passed > PASSING_ROWS_ON_SCREEN ? passed : 0;
    grid table = {0};
    for (size_t i = 0; i < COLUMNS; i++) {
        grid_column(&table, headings[i], ALIGN_LEFT);
    }
    for (size_t i = 0; i < (judged->count - hidden) * COLUMNS; i++) {
        grid_cell(&table, "%s", cell_of(rows[i / COLUMNS], i % COLUMNS));
    }
    grid_print(&table, style, out);
    if (hidden > 0) {
        fprintf(out, "  verdict.md also lists the %zu that passed.\n", hidden);
    }
    free(rows);
}

static void print_page(const fleet *judged, markup style, FILE *out) {
    fprintf(out, "%s%s: ", style == MARKUP_MARKDOWN ? "# " : "", figure_outcome(judged->gate.code));
    print_counts(judged, out);
    fputs("\n\n", out);
    if (judged->count == 1) {
        print_lone_row(judged->devices, style, out);
    } else {
        print_table(judged, style, out);
    }
    for (size_t i = 0; i < judged->count; i++) {
        if (judged->devices[i].changes[style] != NULL) {
            fputs(style == MARKUP_MARKDOWN ? "\n## What changed on " : "\nWhat changed on ", out);
            print_literal(judged->devices[i].identity, style, out);
            fprintf(out, "\n\n%s", judged->devices[i].changes[style]);
        }
    }
}

static void print_markdown(const fleet *judged, FILE *out) {
    print_page(judged, MARKUP_MARKDOWN, out);
}

static void print_html_row(const fleet_device *row, FILE *out) {
    const char *kind = row->code == OUTCOME_HELD       ? "passed"
                       : row->code == OUTCOME_FINDINGS ? "failed"
                                                       : "error";
    fprintf(out, "<tr><td><span class=\"badge %s\">%s</span>", kind, cell_of(row, 0));
    for (size_t i = 1; i < COLUMNS; i++) {
        char *valid = text_valid_utf8(cell_of(row, i));
        fputs("<td>", out);
        write_xml_text(out, valid);
        free(valid);
    }
    fputc('\n', out);
}

static void print_html(const fleet *judged, FILE *out) {
    const char *word = figure_outcome(judged->gate.code);
    const fleet_device **rows = sorted_rows(judged);
    html_write_head(judged->gate.code, out);
    fprintf(out, "<header id=\"verdict\" class=\"%s\"><h1 class=\"column\"><b>%s</b> ", word, word);
    print_counts(judged, out);
    fputs("</h1></header>\n<main class=\"column\"><h2>Devices</h2><div class=\"frame\"><table><tr>",
          out);
    for (size_t i = 0; i < COLUMNS; i++) {
        fprintf(out, "<th>%s", headings[i]);
    }
    for (size_t i = 0; i < judged->count; i++) {
        print_html_row(rows[i], out);
    }
    fputs("</table></div></main></body></html>\n", out);
    free(rows);
}

static bool write_file(const fleet *judged, const char *folder, const char *name,
                       void (*print)(const fleet *, FILE *), problem *why) {
    char *path = text_format("%s/%s", folder, name);
    whole_file file;
    if (whole_file_begin(&file, path, why)) {
        print(judged, file.out);
    }
    free(path);
    return whole_file_end(&file, true, why);
}

static void keep_changes(fleet *judged, fleet_device *row, const comparison *compared,
                         bool detailed) {
    comparison_add_to_gate(compared, &judged->gate);
    for (markup style = MARKUP_TEXT; detailed && style <= MARKUP_MARKDOWN; style++) {
        size_t size = 0;
        FILE *out = open_memstream(&row->changes[style], &size);
        if (out != NULL) {
            comparison_print_brief(compared, style, out);
            fclose(out);
        }
    }
}

/* `lone` says that `nodes` is the one record in `folder`. */
static outcome deliver(const places *nodes, bool lone, const places *old,
                       const compare_rules *rules, const char *folder, problem *why) {
    fleet judged = {.compared = keep_changes};
    bool assessed = fleet_assess(&judged, nodes, old, rules, why);
    bool timed = !text_equal(field_text(nodes->items[0].header, "command"), "run");
    bool written = assessed && (!lone || folder_write_reports(folder, timed, &judged.gate, why));
    if (written) {
        print_page(&judged, MARKUP_TEXT, stdout);
    }
    written = written && folder_make(folder, why) &&
              write_file(&judged, folder, VERDICT_FILE, print_markdown, why) &&
              (lone || write_file(&judged, folder, "report.html", print_html, why));
    outcome code = outcome_worse(judged.gate.code, written ? OUTCOME_HELD : problem_outcome(why));
    fleet_free(&judged);
    return code;
}

outcome verdict_page_deliver(const places *nodes, const places *old, const compare_rules *rules,
                             const char *folder, problem *why) {
    return deliver(nodes, false, old, rules, folder, why);
}

outcome verdict_page_deliver_folder(const char *folder, const places *old,
                                    const compare_rules *rules, problem *why) {
    places own = {0};
    places_add(&own, folder);
    outcome code = deliver(&own, true, old, rules, folder, why);
    places_free(&own);
    return code;
}
