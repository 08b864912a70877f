#include "reports/render/junit.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/naming.h"
#include "reports/record/reading.h"
#include "reports/record/result.h"
#include "reports/render/escape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    write_xml_text(out, value != NULL ? value : "");
    fputc('"', out);
}

static void write_outcome(FILE *out, const json_t *result) {
    result_status status = result_status_of(result);
    const json_t *first = json_array_get(json_object_get(result, "findings"), 0);
    const char *tag = status == RESULT_ERROR      ? "error"
                      : result_is_finding(result) ? "failure"
                                                  : "skipped";
    const char *known = field_text(result, "known");
    char *message = known != NULL
                        ? text_format("known finding: %s", known)
                        : text_copy(field_text_or(result, "reason", field_text(first, "message")));
    char *explanation = result_explanation(result);
    fprintf(out, "<%s", tag);
    write_attribute(out, "message", message);
    if (result_is_finding(result)) {
        write_attribute(out, "type", field_text(first, "kind"));
    }
    fputc('>', out);
    write_xml_text(out, status == RESULT_SKIP ? "" : explanation);
    fprintf(out, "</%s>", tag);
    free(explanation);
    free(message);
}

static void write_case(FILE *out, const json_t *header, const json_t *result) {
    const char *id = field_text(result, "id");
    const char *name = result_case_name(result);
    char *group =
        text_format("%.*s.%.*s", (int)strcspn(id, "/"), id, (int)strcspn(name, "/"), name);
    char *title = result_title(field_text(result, "id"), result, record_spans_devices(header));
    fputs("    <testcase", out);
    write_attribute(out, "classname", group);
    write_attribute(out, "name", title);
    fprintf(out, " time=\"%.6f\">", fmax(field_number(result, "seconds"), 0));
    if (result_status_of(result) != RESULT_PASS) {
        write_outcome(out, result);
    }
    fputs("</testcase>\n", out);
    free(title);
    free(group);
}

/* Counts the results, and writes them too if `out` is not NULL. */
static bool walk(record_reader *reader, score *counted, FILE *out, problem *why) {
    json_t *result = NULL;
    bool read = true;
    while (record_each(reader, &result, &read, why)) {
        score_add(counted, result);
        if (out != NULL) {
            write_case(out, reader->header, result);
        }
    }
    return read;
}

static void write_opening(FILE *out, const record_reader *reader, const score *counted,
                          size_t troubles) {
    char *totals = text_format("name=\"assay\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                               "skipped=\"%zu\" time=\"%.3f\"",
                               counted->total + troubles, score_findings(counted),
                               counted->counts[RESULT_ERROR] + troubles,
                               counted->counts[RESULT_SKIP] + counted->known,
                               fmax(field_number(reader->footer, "seconds"), 0));
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s",
            totals, totals);
    write_attribute(out, "timestamp", field_text(reader->header, "started"));
    write_attribute(out, "hostname",
                    field_text(json_object_get(reader->header, "environment"), "host"));
    fputs(">\n", out);
    free(totals);
}

bool junit_write(const char *record_path, FILE *out, problem *why) {
    record_reader reader;
    score counted = {0};
    /* The totals come first in the file, so the record is read twice. */
    bool read = record_open(&reader, record_path, why) && walk(&reader, &counted, NULL, why);
    json_t *troubles = record_troubles(&reader, &counted);
    if (read) {
        write_opening(out, &reader, &counted, json_array_size(troubles));
        record_close(&reader);
        read = record_open(&reader, record_path, why) && walk(&reader, &counted, out, why);
    }
    for (size_t i = 0; read && i < json_array_size(troubles); i++) {
        fprintf(out, "    <testcase classname=\"assay\" name=\"the run (%zu)\" time=\"0\"><error",
                i + 1);
        write_attribute(out, "message", json_string_value(json_array_get(troubles, i)));
        fputs("/></testcase>\n", out);
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
    json_decref(troubles);
    score_free(&counted);
    record_close(&reader);
    return read;
}
