#include "reports/gates/baseline.h"

#include "core/text.h"
#include "reports/record/naming.h"
#include "reports/record/result.h"
#include "reports/render/comparison_table.h"
#include "reports/render/figures.h"

#include <stdlib.h>

enum { ROWS_A_SECTION = 200 };

static snapshot snapshot_of_target(const json_t *header, const json_t *results, const char *label) {
    bool spans = record_spans_devices(header);
    snapshot run;
    snapshot_start(&run, label, header);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        char *owner = result_label(result);
        char *name = result_title(result_case_name(result), result, spans);
        if (text_equal(owner, label)) {
            snapshot_add_result(&run, name, result);
        }
        free(name);
        free(owner);
    }
    return run;
}

static bool check_baseline(json_t *labels, const char *baseline, problem *why) {
    if (json_object_get(labels, baseline) != NULL) {
        return json_object_size(labels) > 1 ||
               problem_set(why, "--baseline needs a second --target to compare with '%s'",
                           baseline);
    }
    text listed = {0};
    for (void *at = json_object_iter(labels); at != NULL; at = json_object_iter_next(labels, at)) {
        text_add(&listed, "%s%s", listed.length > 0 ? " " : "", json_object_iter_key(at));
    }
    char *choices = text_take(&listed);
    text_unknown(why, "--baseline label", baseline, choices);
    free(choices);
    return false;
}

bool baseline_gate(FILE *out, const json_t *header, const json_t *results, json_t *labels,
                   const char *baseline, compare_rules rules, outcome *gate, problem *why) {
    if (!check_baseline(labels, baseline, why)) {
        return false;
    }
    snapshot old = snapshot_of_target(header, results, baseline);
    rules.paired = true;
    rules.other_cases = (json_object_size(labels) - 2) * old.count;
    *gate = OUTCOME_HELD;
    for (void *at = json_object_iter(labels); at != NULL; at = json_object_iter_next(labels, at)) {
        if (text_equal(json_object_iter_key(at), baseline)) {
            continue;
        }
        snapshot new = snapshot_of_target(header, results, json_object_iter_key(at));
        comparison compared = comparison_make(&old, &new, &rules);
        outcome code = comparison_outcome(&compared);
        *gate = outcome_worse(*gate, code);
        fputc('\n', out);
        comparison_print(&compared, MARKUP_TEXT, ROWS_A_SECTION, out);
        comparison_free(&compared);
        snapshot_free(&new);
    }
    snapshot_free(&old);
    return true;
}
