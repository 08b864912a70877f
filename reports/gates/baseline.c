#include "reports/gates/baseline.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/record.h"

#include <stdlib.h>

static snapshot snapshot_of_target(const json_t *header, const case_result *results, size_t count,
                                   const char *label) {
    bool spans = record_spans_devices(header);
    snapshot run;
    snapshot_start(&run, label, header);
    for (const case_result *result = results; result < results + count; result++) {
        if (text_equal(field_text(record_target_of(header, result), "label"), label)) {
            char *name = result_title(result_case_name(result), result, spans);
            snapshot_add_result(&run, name, result);
            free(name);
        }
    }
    return run;
}

void baseline_gate(const json_t *header, const case_result *results, size_t count,
                   const char *baseline, compare_rules rules,
                   void (*show)(const comparison *compared, void *context), void *context) {
    size_t skips = 0;
    for (size_t i = 0; i < count; i++) {
        skips += results[i].status == RESULT_SKIP;
    }
    if (skips == count && field_integer(json_object_get(header, "shard"), "count") > 1) {
        return;
    }
    const json_t *targets = json_object_get(header, "targets");
    json_t *others = json_object();
    for (size_t i = 0; i < json_array_size(targets); i++) {
        json_object_set_new(others, field_text(json_array_get(targets, i), "label"), json_null());
    }
    json_object_del(others, baseline);
    snapshot old = snapshot_of_target(header, results, count, baseline);
    rules.paired = true;
    rules.other_cases = (json_object_size(others) - 1) * old.count;
    for (void *at = json_object_iter(others); at != NULL; at = json_object_iter_next(others, at)) {
        snapshot new = snapshot_of_target(header, results, count, json_object_iter_key(at));
        comparison compared = comparison_make(&old, &new, &rules);
        show(&compared, context);
        comparison_free(&compared);
        snapshot_free(&new);
    }
    snapshot_free(&old);
    json_decref(others);
}
