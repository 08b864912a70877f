#include "runner/tables/table.h"

#include "core/memory.h"
#include "core/text.h"
#include "runner/tables/row.h"

#include <stdlib.h>

typedef struct loading {
    case_list *list;
    const char *suite;
} loading;

typedef bool row_visitor(loading *load, const row *swept, problem *why);

static bool count_row(loading *load, const row *swept, problem *why) {
    load->list->expanded += swept->combinations;
    load->list->data_bytes += swept->combinations * swept->data_bytes;
    if (load->list->expanded > CASES_MAX) {
        return document_refuse(
            swept->file, swept->written, why,
            "with this row's %.0f cases the run is over the limit of %d; shorten "
            "its lists, or split the run",
            swept->combinations, CASES_MAX);
    }
    return load->list->data_bytes <= CASE_DATA_MAX ||
           document_refuse(swept->file, swept->written, why,
                           "with this row the cases' values are over the limit of %d MiB; sweep "
                           "fewer keys over them",
                           CASE_DATA_MAX >> 20);
}

static tier lower(tier left, tier right) {
    return left < right ? left : right;
}

static void note_sharer(case_list *list, const char *name, const char *suite) {
    if (json_object_get(list->sharers, name) == NULL) {
        json_object_set_new(list->sharers, name, json_object());
    }
    char *valid = text_valid_utf8(suite);
    json_object_set_new(json_object_get(list->sharers, name), valid, json_null());
    free(valid);
}

/* Takes over `made`. A repeat keeps the smaller tiers, and any `expect`, which is not in the name.
 */
static void add_case(loading *load, const row *swept, test_case *made) {
    case_list *list = load->list;
    char *name = case_name(made);
    const json_t *place = json_object_get(list->places, name);
    if (place == NULL) {
        json_object_set_new(list->places, name, json_integer((json_int_t)list->count));
        list->cases = memory_grow(list->cases, list->count, sizeof *list->cases);
        list->cases[list->count++] =
            (listed_case){*made, name, load->suite, swept->gpu_tier, swept->host_tier};
        return;
    }
    listed_case *earlier = &list->cases[json_integer_value(place)];
    if (earlier->suite != load->suite) {
        note_sharer(list, name, earlier->suite);
        note_sharer(list, name, load->suite);
    }
    /* A replay names one suite, which must have the case in the run's tier. */
    if (swept->gpu_tier < earlier->gpu_tier || swept->host_tier < earlier->host_tier) {
        earlier->suite = load->suite;
    }
    earlier->gpu_tier = lower(earlier->gpu_tier, swept->gpu_tier);
    earlier->host_tier = lower(earlier->host_tier, swept->host_tier);
    for (size_t i = 0; i < CASE_KEYS_MAX; i++) {
        if (earlier->subject.settings[i] == NULL) {
            earlier->subject.settings[i] = text_copy(made->settings[i]);
        }
    }
    case_free(made);
    free(name);
}

static bool expand_row(loading *load, const row *swept, problem *why) {
    size_t defined = 0;
    for (size_t i = 0; i < (size_t)swept->combinations; i++) {
        test_case made;
        settlement settled = row_make_case(swept, i, &made, why);
        if (settled == CASE_SETTLED) {
            add_case(load, swept, &made);
            defined++;
            continue;
        }
        case_free(&made);
        if (settled == CASE_BAD) {
            return false;
        }
    }
    return defined > 0;
}

static const family *read_heading(const document *file, const node *root, problem *why) {
    const char *name = NULL;
    if (!document_check_version(file, root, TABLE_VERSION, why) ||
        !document_check_keys(file, root, "a table", "version family define cases", why) ||
        !document_scalar(file, root, "family", &name, why)) {
        return NULL;
    }
    const node *rows = node_get(root, "cases");
    if (name == NULL || rows == NULL || rows->kind != NODE_LIST || rows->count == 0) {
        document_refuse(file, name != NULL && rows != NULL ? rows : root, why,
                        "a table needs `family: NAME`, and `cases:` with rows such as "
                        "`- {op: sum, dtype: f32, size: 8}`");
        return NULL;
    }
    const family *of = family_find(name, why);
    if (of == NULL) {
        document_locate(file, node_get(root, "family"), why);
    }
    return of;
}

static bool visit_rows(loading *load, const document *file, row_visitor *visit, problem *why) {
    bool sound =
        file->roots.count > 0 ||
        document_refuse(file, NULL, why, "the table is empty; give it `family:` and `cases:`");
    for (size_t i = 0; sound && i < file->roots.count; i++) {
        const family *of = read_heading(file, file->roots.items[i], why);
        const node *rows = node_get(file->roots.items[i], "cases");
        sound = of != NULL;
        for (size_t j = 0; sound && j < rows->count; j++) {
            row swept;
            sound = row_read(&swept, file, rows->items[j], of, why) && visit(load, &swept, why);
            row_free(&swept);
        }
    }
    return sound;
}

bool table_load(case_list *list, const char *path, const char *suite, problem *why) {
    if (list->places == NULL) {
        list->places = json_object();
        list->sharers = json_object();
    }
    document file;
    loading load = {list, suite};
    /* Counting first refuses a runaway sweep before any of it is made. */
    bool loaded = document_read(&file, path, why) && visit_rows(&load, &file, count_row, why) &&
                  visit_rows(&load, &file, expand_row, why);
    document_free(&file);
    return loaded;
}

void case_list_free(case_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        case_free(&list->cases[i].subject);
        free(list->cases[i].name);
    }
    free(list->cases);
    json_decref(list->places);
    json_decref(list->sharers);
    *list = (case_list){0};
}
