#include "reports/html.h"

#include "reports/record.h"
#include "reports/result.h"

bool html_write(const char *record_path, const char *history_path, FILE *out, problem *why) {
    if (history_path != NULL) {
        return problem_set(why, "history plots are not available");
    }
    record_reader reader;
    json_t *result = NULL;
    size_t findings = 0;
    bool read = record_open(&reader, record_path, why);
    while (read && (read = record_next(&reader, &result, why)) && result != NULL) {
        findings += result_is_finding(result);
        json_decref(result);
    }
    fprintf(out, "<!doctype html><title>assay</title><h1>%zu of %zu cases failed</h1>\n", findings,
            reader.results);
    record_close(&reader);
    return read;
}
