#include "reports/render/tap.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/number.h"
#include "reports/record/naming.h"
#include "reports/record/reading.h"
#include "reports/record/result.h"
#include "reports/render/escape.h"
#include "reports/render/terminal.h"

#include <stdlib.h>

static void write_comment(FILE *out, const char *start, const char *line) {
    fputs(start, out);
    write_tap_text(out, line != NULL ? line : "");
    fputc('\n', out);
}

void tap_write_header(FILE *out, const json_t *header) {
    json_t *lines = header_lines(header);
    fprintf(out, "TAP version 13\n1..%lld\n", (long long)field_integer(header, "planned"));
    for (size_t i = 0; i < json_array_size(lines); i++) {
        write_comment(out, "# ", json_string_value(json_array_get(lines, i)));
    }
    json_decref(lines);
}

static void write_member(FILE *out, const char *indent, const char *name, const json_t *value) {
    char number[NUMBER_TEXT_SIZE];
    if (json_is_string(value)) {
        fprintf(out, "%s%s: ", indent, name);
        write_yaml_text(out, json_string_value(value));
        fputc('\n', out);
    } else if (json_is_number(value)) {
        fprintf(out, "%s%s: %s\n", indent, name,
                number_format_real(json_number_value(value), number));
    }
}

static void write_findings(FILE *out, const json_t *findings) {
    static const char *const members[] = {"message", "input", "got",  "want",
                                          "error",   "unit",  "share"};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *found = json_array_get(findings, i);
        fputs(i == 0 ? "  findings:\n    - kind: " : "    - kind: ", out);
        write_yaml_text(out, field_text_or(found, "kind", ""));
        fputc('\n', out);
        for (size_t j = 0; j < COUNT_OF(members); j++) {
            write_member(out, "      ", members[j], json_object_get(found, members[j]));
        }
    }
}

static void write_diagnostics(FILE *out, const json_t *result) {
    static const char *const members[] = {"reason", "fixed", "output", "shrunk", "replay"};
    fputs("  ---\n", out);
    write_member(out, "  ", "status", json_object_get(result, "status"));
    write_findings(out, json_object_get(result, "findings"));
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        write_member(out, "  ", members[i], json_object_get(result, members[i]));
    }
    if (json_object_get(result, "timing") != NULL) {
        fprintf(out, "  seconds: %.6g\n", result_seconds(result));
    }
    fputs("  ...\n", out);
}

void tap_write_result(FILE *out, const json_t *header, size_t number, const json_t *result) {
    result_status status = result_status_of(result);
    bool ok = status == RESULT_PASS || status == RESULT_SKIP;
    char *title = result_title(field_text(result, "id"), result, record_spans_devices(header));
    fprintf(out, "%s %zu - ", ok ? "ok" : "not ok", number);
    write_tap_text(out, title);
    free(title);
    if (status == RESULT_SKIP) {
        write_comment(out, " # SKIP ", field_text(result, "reason"));
    } else if (result_failed(result) && !result_is_finding(result)) {
        write_comment(out, " # TODO ", field_text(result, "known"));
    } else {
        fputc('\n', out);
    }
    if (!ok || field_text(result, "fixed") != NULL || json_object_get(result, "timing") != NULL) {
        write_diagnostics(out, result);
    }
}

void tap_write_footer(FILE *out, const score *counted, const json_t *troubles) {
    char *summary = score_summary(counted);
    write_comment(out, "# ", summary);
    free(summary);
    for (size_t i = json_array_size(troubles); i-- > 0;) {
        write_comment(out, i == 0 ? "Bail out! " : "# ",
                      json_string_value(json_array_get(troubles, i)));
    }
}

bool tap_write(const char *record_path, FILE *out, problem *why) {
    record_reader reader;
    score counted = {0};
    json_t *result = NULL;
    bool read = record_open(&reader, record_path, why);
    if (read) {
        tap_write_header(out, reader.header);
    }
    while (read && record_each(&reader, &result, &read, why)) {
        score_add(&counted, result);
        tap_write_result(out, reader.header, counted.total, result);
    }
    if (read) {
        json_t *troubles = record_troubles(&reader, &counted);
        tap_write_footer(out, &counted, troubles);
        json_decref(troubles);
    }
    score_free(&counted);
    record_close(&reader);
    return read;
}
