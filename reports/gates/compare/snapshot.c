#include "reports/gates/compare/snapshot.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/traits.h"
#include "reports/record/record.h"

#include <stdlib.h>

void snapshot_start(snapshot *run, const char *title, const json_t *header) {
    *run = (snapshot){.title = text_copy(title),
                      .header = json_incref((json_t *)header),
                      .positions = json_object()};
}

snapshot_case *snapshot_add(snapshot *run, const char *name) {
    field_set_integer(run->positions, name, (json_int_t)run->count);
    run->cases = memory_grow(run->cases, run->count, sizeof *run->cases);
    snapshot_case *added = &run->cases[run->count++];
    *added = (snapshot_case){0};
    added->name = added->result.id = result_keep(&added->result, name);
    return added;
}

snapshot_case *snapshot_find(const snapshot *run, const char *name) {
    const json_t *position = json_object_get(run->positions, name);
    return position != NULL ? &run->cases[json_integer_value(position)] : NULL;
}

void snapshot_add_result(snapshot *run, const char *name, const case_result *result) {
    snapshot_case *added = snapshot_add(run, name);
    case_result *kept = &added->result;
    text kinds = {0};
    kept->id = text_equal(name, result->id) ? kept->id : result_keep(kept, result->id);
    kept->device = result->device;
    kept->variant =
        text_equal(result->variant, "machine") ? "machine" : result_keep(kept, result->variant);
    result_mark(kept, result->status, result->reason);
    for (size_t i = 0; result_failed(result) && i < result->finding_count; i++) {
        result_fail(kept, &result->findings[i]);
        text_add(&kinds, "%s%s", i > 0 ? " " : "", result->findings[i].kind);
    }
    for (size_t i = 0; i < result->metric_count; i++) {
        if (result->metrics[i].metric->direction != METRIC_ARRAY) {
            result_measure(kept, result->metrics[i].metric, result->metrics[i].values, 1);
        }
    }
    for (int i = 0; i < TRAIT_COUNT; i++) {
        const char *trait = field_text(result->notes, arithmetic_traits[i].note);
        if (trait != NULL) {
            result_note(kept, arithmetic_traits[i].note, trait);
        }
    }
    kept->known = result_keep(kept, result_failed(result) ? result->known : NULL);
    kept->replay = result_keep(kept, result->replay);
    kept->digest = result_keep(kept, result->digest);
    added->kinds = result_keep(kept, kinds.data);
    added->device = json_object_get(record_target_of(run->header, result), "device");
    added->timed = timings_of_result(run->header, result);
    free(kinds.data);
}

void snapshot_free(snapshot *run) {
    for (size_t i = 0; i < run->count; i++) {
        result_free(&run->cases[i].result);
        timings_free(&run->cases[i].timed);
    }
    free(run->cases);
    free(run->title);
    json_decref(run->header);
    json_decref(run->facts);
    json_decref(run->troubles);
    json_decref(run->regressions);
    json_decref(run->positions);
    *run = (snapshot){0};
}
