#include "reports/gates/compare/snapshot.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "reports/record/result.h"

#include <math.h>
#include <stdlib.h>

void snapshot_start(snapshot *run, const char *title, const json_t *header) {
    *run = (snapshot){.title = text_copy(title),
                      .header = json_incref((json_t *)header),
                      .positions = json_object()};
}

snapshot_case *snapshot_add(snapshot *run, const char *name) {
    field_set_integer(run->positions, name, (json_int_t)run->count);
    run->cases = memory_grow(run->cases, run->count, sizeof *run->cases);
    run->cases[run->count] = (snapshot_case){.name = text_copy(name), .ulp = NAN};
    return &run->cases[run->count++];
}

snapshot_case *snapshot_find(const snapshot *run, const char *name) {
    const json_t *position = json_object_get(run->positions, name);
    return position != NULL ? &run->cases[json_integer_value(position)] : NULL;
}

static char *kinds_of(const json_t *findings) {
    text kinds = {0};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        text_add(&kinds, "%s%s", i > 0 ? " " : "",
                 field_text_or(json_array_get(findings, i), "kind", "unnamed"));
    }
    return kinds.data;
}

void snapshot_add_result(snapshot *run, const char *name, const json_t *result) {
    const json_t *findings = json_object_get(result, "findings");
    snapshot_case *added = snapshot_add(run, name);
    added->status = result_status_of(result);
    added->known = result_failed(result) && !result_is_finding(result);
    added->kinds = kinds_of(findings);
    added->detail = text_copy(
        field_text_or(json_array_get(findings, 0), "message", field_text(result, "reason")));
    added->replay = text_copy(field_text(result, "replay"));
    added->digest = text_copy(field_text(result, "digest"));
    added->ulp = field_number(json_object_get(result, "metrics"), "ulp");
    added->device = json_object_get(record_target_of(run->header, result), "device");
    if (added->status == RESULT_PASS) {
        added->timed = timings_of_result(run->header, result);
    }
}

void snapshot_free(snapshot *run) {
    for (size_t i = 0; i < run->count; i++) {
        snapshot_case *entry = &run->cases[i];
        free(entry->name);
        free(entry->kinds);
        free(entry->detail);
        free(entry->replay);
        free(entry->digest);
        timings_free(&entry->timed);
    }
    free(run->cases);
    free(run->title);
    json_decref(run->header);
    json_decref(run->facts);
    json_decref(run->troubles);
    json_decref(run->positions);
    *run = (snapshot){0};
}
