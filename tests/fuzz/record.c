/* Any file is refused with a message, or gives results that keep the reader's promises and from
 * which every report can be made. */
#include "reports/record/record.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/result.h"
#include "reports/render/folder.h"
#include "tests/fuzz/reader.h"

#include <math.h>

static void check_result(const json_t *result) {
    char *key = result_key(result);
    require(field_text(result, "id") != NULL, "a result has an id", key);
    require(result_status_of(result) != RESULT_STATUS_COUNT, "a result has a status", key);
    require(json_object_get(result, "timing") == NULL || !isnan(result_seconds(result)),
            "timing gives a time", key);
    free(result_explanation(result));
    free(key);
}

static bool read_through(const char *path, problem *why) {
    record_reader reader;
    json_t *result = NULL;
    bool sound = record_open(&reader, path, why);
    sound = sound && record_next(&reader, &result, why);
    while (sound && result != NULL) {
        check_result(result);
        json_decref(result);
        sound = record_next(&reader, &result, why);
    }
    record_close(&reader);
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *folder = scratch_folder();
    char *path = text_format("%s/" RECORD_FILE, folder);
    write_file(path, data, size);
    problem why = {0};
    if (read_through(path, &why)) {
        require(folder_write_reports(folder, true, &why), "a record gives its reports", why.text);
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
