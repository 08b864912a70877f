#include "reports/render/bench_table.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "reports/record/timings.h"
#include "reports/render/comparison_table.h"
#include "reports/render/figures.h"
#include "reports/render/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_A_SECTION = 200 };

/* A target this many times slower than the baseline has fallen off a cliff. */
static const double cliff_ratio = 2;

/* One target's part of a family's table. */
typedef struct target_columns {
    const char *label;
    moments log_ratios;
} target_columns;

typedef struct family_table {
    const json_t *header;
    const case_result *results;
    target_columns *targets; /* the first is the baseline */
    size_t target_count;
    grid cells;
} family_table;

static json_t *member_object(json_t *parent, const char *name) {
    if (json_object_get(parent, name) == NULL) {
        json_object_set_new(parent, name, json_object());
    }
    return json_object_get(parent, name);
}

/* Gives {family: {case: {label: index}}}, and puts each label in `labels`. */
static json_t *arrange(const json_t *header, const case_result *results, size_t count,
                       json_t *labels) {
    const json_t *targets = json_object_get(header, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        member_object(labels, field_text_or(json_array_get(targets, i), "label", ""));
    }
    bool spans = record_spans_devices(header);
    json_t *families = json_object();
    for (size_t i = 0; i < count; i++) {
        const case_result *result = &results[i];
        const char *label = field_text_or(record_target_of(header, result), "label", "");
        char *name = result_title(result_case_name(result), result, spans);
        char *family = text_format("%.*s", (int)strcspn(name, "/"), name);
        if (result->status != RESULT_SKIP) {
            field_set_integer(member_object(member_object(families, family), name), label,
                              (json_int_t)i);
            member_object(member_object(labels, label), family);
        }
        free(family);
        free(name);
    }
    return families;
}

static void choose_targets(family_table *table, json_t *labels, const char *family,
                           const char *baseline) {
    table->targets = memory_array(json_object_size(labels), sizeof *table->targets);
    for (void *at = json_object_iter(labels); at != NULL; at = json_object_iter_next(labels, at)) {
        const char *label = json_object_iter_key(at);
        if (json_object_get(json_object_iter_value(at), family) == NULL) {
            continue;
        }
        size_t place = text_equal(label, baseline) ? 0 : table->target_count;
        memmove(table->targets + place + 1, table->targets + place,
                (table->target_count++ - place) * sizeof *table->targets);
        table->targets[place] = (target_columns){.label = label};
    }
}

static void add_columns(family_table *table) {
    grid_column(&table->cells, "case", ALIGN_LEFT);
    grid_column(&table->cells, "cache", ALIGN_LEFT);
    for (size_t i = 0; i < table->target_count; i++) {
        const char *headings[] = {
            table->targets[i].label, "+/-", "GB/s", "rate", "ceiling", "ratio"};
        for (size_t j = 0; j < COUNT_OF(headings); j++) {
            grid_column(&table->cells, headings[j], ALIGN_RIGHT);
        }
    }
    grid_column(&table->cells, "notes", ALIGN_LEFT);
}

static void add_note(text *notes, const family_table *table, const target_columns *own,
                     const char *note) {
    if (note[0] != '\0') {
        bool several = table->target_count > 1;
        text_add(notes, "%s%s%s%s", notes->length > 0 ? "; " : "", several ? own->label : "",
                 several ? ": " : "", note);
    }
}

/* A target that skipped the case, or lacks it, gets an empty result. */
static const case_result *result_in(const family_table *table, const json_t *row,
                                    const target_columns *own) {
    static const case_result absent = {.id = "", .status = RESULT_SKIP};
    const json_t *index = json_object_get(row, own->label);
    return index != NULL ? &table->results[json_integer_value(index)] : &absent;
}

static void add_target(family_table *table, target_columns *own, const json_t *row, text *notes) {
    const case_result *result = result_in(table, row, own);
    throughput rates = throughput_of(table->header, result);
    double baseline = throughput_of(table->header, result_in(table, row, table->targets)).seconds;
    double ratio = own == table->targets ? NAN : rates.seconds / baseline;
    grid *cells = &table->cells;
    grid_cell(cells, "%s",
              result_is_timed(result)         ? figure_seconds(rates.seconds).text
              : result->status == RESULT_SKIP ? "-"
                                              : result_status_name(result->status));
    grid_cell(cells, "%s", table->target_count == 1 ? figure_percent(rates.spread).text : "");
    grid_cell(cells, "%s", figure_plain(rates.bytes_per_second / 1e9).text);
    grid_cell(cells, "%s", figure_rate(rates.items_per_second, result->timing.rate).text);
    grid_cell(cells, "%s", figure_percent(rates.share).text);
    grid_cell(cells, "%s", figure_ratio(ratio).text);
    if (!isnan(ratio)) {
        moments_add(&own->log_ratios, log(ratio));
    }
    bool on_gpu = text_equal(field_text(record_target_of(table->header, result), "memory"), "cuda");
    char *behind = text_format("cliff behind %s", table->targets[0].label);
    add_note(notes, table, own, ratio >= cliff_ratio ? behind : "");
    add_note(notes, table, own, rates.warnings);
    add_note(notes, table, own,
             result_is_timed(result) && on_gpu && !result->timing.held ? "includes the launch"
                                                                       : "");
    free(behind);
}

static void add_row(family_table *table, const char *name, const json_t *row) {
    const char *cache = "";
    for (size_t i = 0; i < table->target_count; i++) {
        const case_result *result = result_in(table, row, &table->targets[i]);
        const char *own = !result_is_timed(result) ? cache : result->timing.warm ? "warm" : "cold";
        cache = cache[0] == '\0' || text_equal(cache, own) ? own : "mixed";
    }
    grid_cell(&table->cells, "%s", name);
    grid_cell(&table->cells, "%s", cache);
    text notes = {0};
    for (size_t i = 0; i < table->target_count; i++) {
        add_target(table, &table->targets[i], row, &notes);
    }
    grid_cell(&table->cells, "%s", notes.length > 0 ? notes.data : "");
    free(notes.data);
}

static void print_means(const family_table *table, FILE *out) {
    for (size_t i = 1; i < table->target_count; i++) {
        moments ratios = table->targets[i].log_ratios;
        if (ratios.count > 0) {
            char *line = text_format("  %s takes %s the time of %s (geometric mean of %zu case%s)",
                                     table->targets[i].label, figure_ratio(exp(ratios.mean)).text,
                                     table->targets[0].label, ratios.count, plural(ratios.count));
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

static void print_ceilings(const json_t *header, const case_result *results, size_t count,
                           FILE *out) {
    json_t *seen = json_object();
    for (const case_result *result = results; result < results + count; result++) {
        const json_t *device = json_object_get(record_target_of(header, result), "device");
        const char *name = field_text_or(device, "name", "The device");
        if (result->timing.ceiling > 0 && json_object_get(seen, name) == NULL) {
            member_object(seen, name);
            print_literal(name, MARKUP_TEXT, out);
            fprintf(out, ": measured ceiling %s GB/s, copy %s GB/s, read plus written\n",
                    figure_plain(result->timing.ceiling / 1e9).text,
                    figure_plain(result->timing.copy_ceiling / 1e9).text);
        }
    }
    json_decref(seen);
}

typedef struct gate_printer {
    FILE *out;
    gate_verdict gate;
} gate_printer;

static void print_comparison(const comparison *compared, void *context) {
    gate_printer *printer = context;
    fputc('\n', printer->out);
    comparison_print(compared, MARKUP_TEXT, ROWS_A_SECTION, printer->out);
    comparison_add_to_gate(compared, &printer->gate);
}

gate_verdict bench_table_print(FILE *out, const json_t *header, const case_result *results,
                               size_t count, const char *baseline, compare_rules rules) {
    json_t *labels = json_object();
    json_t *families = arrange(header, results, count, labels);
    print_ceilings(header, results, count, out);
    for (void *at = json_object_iter(families); at != NULL;
         at = json_object_iter_next(families, at)) {
        family_table table = {.header = header, .results = results};
        choose_targets(&table, labels, json_object_iter_key(at),
                       baseline != NULL ? baseline : "native");
        print_family(&table, json_object_iter_value(at), out);
        free(table.targets);
    }
    json_decref(families);
    json_decref(labels);
    gate_printer printer = {.out = out};
    if (baseline != NULL) {
        baseline_gate(header, results, count, baseline, rules, print_comparison, &printer);
    }
    return printer.gate;
}
