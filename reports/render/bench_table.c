#include "reports/render/bench_table.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/gates/baseline.h"
#include "reports/record/naming.h"
#include "reports/record/record.h"
#include "reports/record/result.h"
#include "reports/record/throughput.h"
#include "reports/render/figures.h"
#include "reports/render/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A target this many times slower than the yardstick has fallen off a cliff. */
static const double cliff_ratio = 2;

/* One target's part of a family's table. */
typedef struct lane {
    const char *label;
    moments log_ratios;
} lane;

typedef struct family_table {
    const json_t *header;
    lane *lanes; /* the first is the yardstick */
    size_t lane_count;
    grid cells;
} family_table;

static json_t *member_object(json_t *parent, const char *name) {
    if (json_object_get(parent, name) == NULL) {
        json_object_set_new(parent, name, json_object());
    }
    return json_object_get(parent, name);
}

/* Gives {family: {case: {label: result}}}, and puts each label in `labels`. */
static json_t *arrange(const json_t *header, const json_t *results, json_t *labels) {
    const json_t *targets = json_object_get(header, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        member_object(labels, field_text_or(json_array_get(targets, i), "label", ""));
    }
    bool spans = record_spans_devices(header);
    json_t *families = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        char *label = result_label(result);
        char *name = result_title(result_case_name(result), result, spans);
        char *family = text_format("%.*s", (int)strcspn(name, "/"), name);
        if (result_status_of(result) != RESULT_SKIP) {
            json_object_set(member_object(member_object(families, family), name), label, result);
            member_object(member_object(labels, label), family);
        }
        free(family);
        free(name);
        free(label);
    }
    return families;
}

static void choose_lanes(family_table *table, json_t *labels, const char *family,
                         const char *yardstick) {
    table->lanes = memory_array(json_object_size(labels), sizeof *table->lanes);
    for (void *at = json_object_iter(labels); at != NULL; at = json_object_iter_next(labels, at)) {
        const char *label = json_object_iter_key(at);
        if (json_object_get(json_object_iter_value(at), family) == NULL) {
            continue;
        }
        size_t place = text_equal(label, yardstick) ? 0 : table->lane_count;
        memmove(table->lanes + place + 1, table->lanes + place,
                (table->lane_count++ - place) * sizeof *table->lanes);
        table->lanes[place] = (lane){.label = label};
    }
}

static void add_columns(family_table *table) {
    grid_column(&table->cells, "case", ALIGN_LEFT);
    grid_column(&table->cells, "cache", ALIGN_LEFT);
    for (size_t i = 0; i < table->lane_count; i++) {
        const char *headings[] = {
            table->lanes[i].label, "+/-", "GB/s", "items", "ceiling", "ratio"};
        for (size_t j = 0; j < COUNT_OF(headings); j++) {
            grid_column(&table->cells, headings[j], ALIGN_RIGHT);
        }
    }
    grid_column(&table->cells, "notes", ALIGN_LEFT);
}

static void add_note(text *notes, const family_table *table, const lane *own, const char *note) {
    if (note[0] != '\0') {
        bool several = table->lane_count > 1;
        text_add(notes, "%s%s%s%s", notes->length > 0 ? "; " : "", several ? own->label : "",
                 several ? ": " : "", note);
    }
}

static const char *untimed_word(const json_t *result) {
    if (result == NULL) {
        return "-";
    }
    return result_status_of(result) == RESULT_PASS ? "untimed"
                                                   : result_status_name(result_status_of(result));
}

static void add_lane(family_table *table, lane *own, const json_t *row, text *notes) {
    const json_t *result = json_object_get(row, own->label);
    const json_t *timing = json_object_get(result, "timing");
    throughput rates = throughput_of(table->header, result);
    double yardstick = result_seconds(json_object_get(row, table->lanes[0].label));
    double ratio = own == table->lanes ? NAN : rates.seconds / yardstick;
    grid *cells = &table->cells;
    grid_cell(cells, "%s",
              timing != NULL ? figure_seconds(rates.seconds).text : untimed_word(result));
    grid_cell(cells, "%s", table->lane_count == 1 ? figure_percent(rates.spread).text : "");
    grid_cell(cells, "%s", figure_plain(rates.bytes_per_second / 1e9).text);
    grid_cell(cells, "%s", figure_rate(rates.items_per_second).text);
    grid_cell(cells, "%s", figure_percent(rates.share).text);
    grid_cell(cells, "%s", figure_ratio(ratio).text);
    if (!isnan(ratio)) {
        moments_add(&own->log_ratios, log(ratio));
    }
    bool on_gpu = text_equal(field_text(record_target_of(table->header, result), "memory"), "cuda");
    char *warnings = throughput_warnings(&rates);
    char *behind = text_format("cliff behind %s", table->lanes[0].label);
    add_note(notes, table, own, ratio >= cliff_ratio ? behind : "");
    add_note(notes, table, own, warnings);
    add_note(notes, table, own,
             timing != NULL && on_gpu && !field_flag(timing, "held") ? "includes the launch" : "");
    free(behind);
    free(warnings);
}

static void add_row(family_table *table, const char *name, const json_t *row) {
    const char *cache = "";
    for (size_t i = 0; i < table->lane_count; i++) {
        const json_t *result = json_object_get(row, table->lanes[i].label);
        const char *own = field_text_or(json_object_get(result, "timing"), "cache", cache);
        cache = cache[0] == '\0' || text_equal(cache, own) ? own : "mixed";
    }
    grid_cell(&table->cells, "%s", name);
    grid_cell(&table->cells, "%s", cache);
    text notes = {0};
    for (size_t i = 0; i < table->lane_count; i++) {
        add_lane(table, &table->lanes[i], row, &notes);
    }
    grid_cell(&table->cells, "%s", notes.length > 0 ? notes.data : "");
    free(notes.data);
}

static void print_means(const family_table *table, FILE *out) {
    for (size_t i = 1; i < table->lane_count; i++) {
        moments ratios = table->lanes[i].log_ratios;
        if (ratios.count > 0) {
            char *line = text_format("  %s takes %s the time of %s (geometric mean of %zu case%s)",
                                     table->lanes[i].label, figure_ratio(exp(ratios.mean)).text,
                                     table->lanes[0].label, ratios.count, plural(ratios.count));
            print_literal(line, MARKUP_TEXT, out);
            fputc('\n', out);
            free(line);
        }
    }
}

static void print_family(family_table *table, json_t *rows, FILE *out) {
    add_columns(table);
    for (void *at = json_object_iter(rows); at != NULL; at = json_object_iter_next(rows, at)) {
        add_row(table, json_object_iter_key(at), json_object_iter_value(at));
    }
    fputc('\n', out);
    grid_print(&table->cells, MARKUP_TEXT, out);
    print_means(table, out);
}

static void print_ceilings(const json_t *header, const json_t *results, FILE *out) {
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_t *timing = json_object_get(result, "timing");
        const json_t *device = json_object_get(record_target_of(header, result), "device");
        const char *name = field_text_or(device, "name", "The device");
        if (field_number(timing, "ceiling") > 0 && json_object_get(seen, name) == NULL) {
            member_object(seen, name);
            print_literal(name, MARKUP_TEXT, out);
            fprintf(out, ": measured ceiling %s GB/s, copy %s GB/s, read plus written\n",
                    figure_plain(field_number(timing, "ceiling") / 1e9).text,
                    figure_plain(field_number(timing, "copy_ceiling") / 1e9).text);
        }
    }
    json_decref(seen);
}

bool bench_table_print(FILE *out, const json_t *header, const json_t *results, const char *baseline,
                       double threshold, bool allow_inconclusive, outcome *gate, problem *why) {
    json_t *labels = json_object();
    json_t *families = arrange(header, results, labels);
    print_ceilings(header, results, out);
    for (void *at = json_object_iter(families); at != NULL;
         at = json_object_iter_next(families, at)) {
        family_table table = {.header = header};
        choose_lanes(&table, labels, json_object_iter_key(at),
                     baseline != NULL ? baseline : "native");
        print_family(&table, json_object_iter_value(at), out);
        free(table.lanes);
    }
    *gate = OUTCOME_HELD;
    compare_rules rules = {.threshold = threshold, .allow_inconclusive = allow_inconclusive};
    bool judged =
        baseline == NULL || baseline_gate(out, header, results, labels, baseline, rules, gate, why);
    json_decref(families);
    json_decref(labels);
    return judged;
}
