#include "reports/render/junit.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "reports/render/escape.h"
#include "reports/render/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    write_xml_text(out, value != NULL ? value : "");
    fputc('"', out);
}

static void write_outcome(FILE *out, const case_result *result) {
    result_status status = result->status;
    finding first = result_first_finding(result);
    const char *tag = status == RESULT_ERROR      ? "error"
                      : result_is_finding(result) ? "failure"
                                                  : "skipped";
    char *message = result->known != NULL
                        ? text_format("known finding: %s", result->known)
                        : text_copy(result->reason != NULL ? result->reason : first.message);
    char *explanation = result_explanation(result);
    fprintf(out, "<%s", tag);
    write_attribute(out, "message", message);
    if (result_is_finding(result) || status == RESULT_ERROR) {
        write_attribute(out, "type", first.kind != NULL ? first.kind : result_status_name(status));
    }
    fputc('>', out);
    write_xml_text(out, status == RESULT_SKIP ? "" : explanation);
    fprintf(out, "</%s>", tag);
    free(explanation);
    free(message);
}

static void write_case(FILE *out, const json_t *header, const case_result *result) {
    const char *id = result->id;
    const char *name = result_case_name(result);
    char *group =
        text_format("%.*s.%.*s", (int)strcspn(id, "/"), id, (int)strcspn(name, "/"), name);
    char *title = result_title(result->id, result, record_spans_devices(header));
    fputs("    <testcase", out);
    write_attribute(out, "classname", group);
    write_attribute(out, "name", title);
    fprintf(out, " time=\"%.3f\">", fmax(result->seconds, 0));
    if (result->status != RESULT_PASS) {
        write_outcome(out, result);
    }
    fputs("</testcase>\n", out);
    free(title);
    free(group);
}

static void write_opening(FILE *out, const record_reader *reader, size_t troubles) {
    const score *counted = &reader->counted;
    char *totals = text_format("name=\"assay\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                               "time=\"%.3f\"",
                               counted->total + troubles, score_findings(counted),
                               counted->counts[RESULT_ERROR] + troubles,
                               fmax(field_number(reader->footer, "seconds"), 0));
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s",
            totals, totals);
    /* The schema has this total on a suite only. */
    fprintf(out, " skipped=\"%zu\"", counted->counts[RESULT_SKIP] + counted->known);
    write_attribute(out, "timestamp", field_text(reader->header, "started"));
    write_attribute(out, "hostname",
                    field_text(json_object_get(reader->header, "environment"), "host"));
    fputs(">\n", out);
    free(totals);
}

void junit_write(record_reader *reader, FILE *out) {
    /* The totals come first in the file, so the record is read twice. */
    record_reader again;
    while (record_next(reader) != NULL) {
    }
    json_t *troubles = record_troubles(reader);
    write_opening(out, reader, json_array_size(troubles));
    record_open_judged(&again, reader->path, reader->later, reader->why);
    while (record_next(&again) != NULL) {
        write_case(out, again.header, &again.result);
    }
    reader->sound = record_close(&again) && reader->sound;
    for (size_t i = 0; i < json_array_size(troubles); i++) {
        fprintf(out, "    <testcase classname=\"assay\" name=\"the run (%zu)\" time=\"0\"><error",
                i + 1);
        write_attribute(out, "type", "run");
        write_attribute(out, "message", json_string_value(json_array_get(troubles, i)));
        fputs("/></testcase>\n", out);
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
    json_decref(troubles);
}
