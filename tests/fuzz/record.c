/* Any file is refused with a message, or gives results that keep the reader's promises and from
 * which every report can be made. */
#include "reports/record/record.h"

#include "core/text.h"
#include "reports/render/folder.h"
#include "tests/fuzz/reader.h"

#include "reports/record/timings.h"
#include "reports/render/terminal.h"
#include <math.h>

static bool read_through(const char *path, problem *why) {
    record_reader reader;
    record_open(&reader, path, why);
    for (const case_result *result; (result = record_next(&reader)) != NULL;) {
        require(result->id != NULL, "a result has an id", path);
        require(!result_is_timed(result) || !isnan(throughput_of(reader.header, result).seconds),
                "timing gives a time", result->id);
        free(result_explanation(result));
    }
    return record_close(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *folder = scratch_folder();
    char *path = text_format("%s/" RECORD_FILE, folder);
    write_file(path, data, size);
    problem why = {0};
    if (read_through(path, &why)) {
        require(folder_write_reports(folder, true, NULL, &why), "a record gives its reports",
                why.text);
        folder_remove_reports(folder);
    } else {
        require(why.text[0] != '\0', "a refusal has a message", path);
    }
    remove(path);
    remove(folder);
    free(path);
    free(folder);
    return 0;
}
