/* Any file is refused with a message that names it, as a table and as known findings, or gives
 * cases whose rows load again as the same cases. */
#include "runner/tables/table.h"

#include "core/text.h"
#include "runner/tables/known.h"
#include "suites/case.h"
#include "tests/fuzz/reader.h"

#include <string.h>

enum { CASES_RELOADED = 3 };

static void check_row_reloads(const listed_case *listed, const char *path) {
    char *row = case_row(&listed->subject);
    const family *of = listed->subject.family;
    char *table = of->definition == NULL
                      ? text_format("family: %s\ncases:\n  - %s\n", of->name, row)
                      : text_format("family: %s\noperations: {\"%s\": %s}\ncases:\n  - %s\n",
                                    of->name, of->operations, of->definition, row);
    write_file(path, table, strlen(table));
    case_list again = {0};
    problem why = {0};
    require(table_load(&again, path, "fuzz", &why), "a case's row loads", why.text);
    /* The row of a case that has no size stands for a default sweep. */
    require((again.count == 1 || of->size_keys != NULL) &&
                json_object_get(again.places, listed->name) != NULL,
            "a case's row gives that case", row);
    case_list_free(&again);
    free(table);
    free(row);
}

static void check_table(const char *path) {
    case_list list = {0};
    problem why = {0};
    bool loaded = table_load(&list, path, "fuzz", &why);
    require(loaded || strstr(why.text, path) != NULL, "a refusal names the file", why.text);
    for (size_t i = 0; loaded && i < list.count; i++) {
        const listed_case *listed = &list.cases[i];
        require(strpbrk(listed->name, "#, \t\n'\"") == NULL, "an id is safe", listed->name);
        require(listed->subject.family->cost(&listed->subject) >= 0, "a cost is a number",
                listed->name);
        if (i < CASES_RELOADED) {
            check_row_reloads(listed, path);
        }
    }
    case_list_free(&list);
}

static void check_known_findings(const char *path) {
    known_set known = {0};
    problem why = {0};
    require(known_load(&known, path, &why) || strstr(why.text, path) != NULL,
            "a refusal names the file", why.text);
    known_free(&known);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *folder = scratch_folder();
    char *path = text_format("%s/table.yaml", folder);
    write_file(path, data, size);
    check_known_findings(path);
    check_table(path);
    remove(path);
    remove(folder);
    free(path);
    free(folder);
    return 0;
}
