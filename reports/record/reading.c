#include "reports/record/reading.h"

#include "core/fields.h"

bool record_each(record_reader *reader, json_t **result, bool *sound, problem *why) {
    json_decref(*result);
    *sound = record_next(reader, result, why);
    return *sound && *result != NULL;
}

bool record_require_complete(const record_reader *reader, problem *why) {
    return record_is_complete(reader) ||
           problem_set(why,
                       "%s: the record is truncated or its run did not finish: it has %zu of %lld "
                       "results%s; run it again, or finish it with --resume",
                       reader->path, reader->results,
                       (long long)field_integer(reader->header, "planned"),
                       reader->footer == NULL ? " and no footer" : "");
}

json_t *record_read_header(const char *place, problem *why) {
    record_reader reader;
    json_t *header = record_open(&reader, place, why) ? json_incref(reader.header) : NULL;
    record_close(&reader);
    return header;
}
