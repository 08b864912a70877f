#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "runner/tables/known.h"
#include "runner/tables/version_range.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A pattern is filed under itself if it is a whole id, or else under the least used of its parts
 * between slashes that have no wildcard, or else under "". A case then looks only under its id, its
 * parts and "", however many rows there are. */
static void file_pattern(known_set *known, const char *pattern, size_t position) {
    const char *key = pattern;
    size_t length = strpbrk(pattern, "*?[\\") == NULL ? strlen(pattern) : 0;
    size_t fewest = length > 0 ? 0 : SIZE_MAX;
    /* From a bracket or a backslash on, a slash may not be one. */
    const char *end = pattern + strcspn(pattern, "[\\");
    for (const char *part = pattern; part < end; part += strcspn(part, "/") + 1) {
        size_t size = strcspn(part, "/");
        size_t filed = json_array_size(json_object_getn(known->index, part, size));
        if (strcspn(part, "/*?[\\") == size && filed < fewest) {
            key = part;
            length = size;
            fewest = filed;
        }
        if (part[size] == '\0') {
            break;
        }
    }
    if (json_object_getn(known->index, key, length) == NULL) {
        json_object_setn_new(known->index, key, length, json_array());
    }
    json_array_append_new(json_object_getn(known->index, key, length),
                          json_integer((json_int_t)position));
}

void known_add(known_set *known, json_t *row) {
    if (known->rows == NULL) {
        *known = (known_set){json_array(), json_object()};
    }
    const json_t *ids = json_object_get(row, "id");
    for (size_t i = 0; i < json_array_size(ids); i++) {
        file_pattern(known, json_string_value(json_array_get(ids, i)),
                     json_array_size(known->rows));
    }
    json_array_append_new(known->rows, row);
}

void known_free(known_set *known) {
    json_decref(known->rows);
    json_decref(known->index);
    *known = (known_set){0};
}

typedef struct row_positions {
    size_t *items;
    size_t count;
} row_positions;

static void add_matching(row_positions *found, const known_set *known, const char *id,
                         const char *key, size_t length) {
    const json_t *filed = json_object_getn(known->index, key, length);
    for (size_t i = 0; i < json_array_size(filed); i++) {
        size_t position = (size_t)json_integer_value(json_array_get(filed, i));
        const json_t *patterns = json_object_get(json_array_get(known->rows, position), "id");
        /* A row may list thousands of whole ids, and the index has matched one already. */
        bool matches = key == id && length > 0 && id[length] == '\0';
        for (size_t j = 0; !matches && j < json_array_size(patterns); j++) {
            matches = text_matches(json_string_value(json_array_get(patterns, j)), id);
        }
        if (matches) {
            found->items = memory_grow(found->items, found->count, sizeof position);
            found->items[found->count++] = position;
        }
    }
}

/* Adds the rows whose `id` matches, in no order and some more than once. */
static void find_rows(row_positions *found, const known_set *known, const char *id) {
    add_matching(found, known, id, id, strlen(id));
    add_matching(found, known, id, "", 0);
    for (const char *part = id; part != NULL;) {
        size_t size = strcspn(part, "/");
        add_matching(found, known, id, part, size);
        part = part[size] == '/' ? part + size + 1 : NULL;
    }
}

static int ascending(const void *left, const void *right) {
    size_t first = *(const size_t *)left;
    size_t second = *(const size_t *)right;
    return (first > second) - (first < second);
}

/* A renamed target answers to rows for its label and for the name that it declares. */
static char *declared_id(const json_t *target, const case_result *result) {
    return text_format("%s/%s", field_text_or(target, "name", ""), result_case_name(result));
}

static const char *borrowed_version(const json_t *row, const json_t *target) {
    return version_nearest_other(json_object_get(row, "tested"),
                                 field_text_or(target, "version", ""));
}

static bool fits_version(const json_t *row, const json_t *target) {
    const char *range = field_text_or(row, "version", "");
    const char *borrowed = borrowed_version(row, target);
    return version_range_holds(range, field_text_or(target, "version", "")) ||
           (borrowed != NULL && version_range_holds(range, borrowed));
}

static bool names_target(const json_t *row, const json_t *target) {
    const json_t *ids = json_object_get(row, "id");
    bool named = false;
    for (size_t i = 0; !named && i < json_array_size(ids); i++) {
        const char *pattern = json_string_value(json_array_get(ids, i));
        char *first = text_format("%.*s", (int)strcspn(pattern, "/"), pattern);
        named = text_matches(first, field_text_or(target, "name", "")) ||
                text_matches(first, field_text_or(target, "label", ""));
        free(first);
    }
    return named;
}

const char *known_borrowed_version(const known_set *known, const json_t *target) {
    for (size_t i = 0; i < json_array_size(known->rows); i++) {
        const json_t *row = json_array_get(known->rows, i);
        const char *borrowed = borrowed_version(row, target);
        if (borrowed != NULL && names_target(row, target)) {
            return borrowed;
        }
    }
    return NULL;
}

json_t *known_rows_for(const known_set *known, const json_t *target, const case_result *result) {
    const json_t *place = json_object_get(target, "device");
    char *declared = declared_id(target, result);
    row_positions found = {0};
    find_rows(&found, known, result->id);
    if (!text_equal(declared, result->id)) {
        find_rows(&found, known, declared);
    }
    if (found.count > 1) {
        qsort(found.items, found.count, sizeof *found.items, ascending);
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < found.count; i++) {
        json_t *row = json_array_get(known->rows, found.items[i]);
        if ((i == 0 || found.items[i] != found.items[i - 1]) && fits_version(row, target) &&
            version_range_holds(field_text_or(row, "driver", ""),
                                field_text_or(place, "driver", "")) &&
            text_matches(field_text_or(row, "gpu", "*"), field_text_or(place, "name", ""))) {
            json_array_append(rows, row);
        }
    }
    free(found.items);
    free(declared);
    return rows;
}

/* A kind is named, never matched by pattern, so that no row covers a crash by accident. */
bool known_names_kind(const json_t *row, const finding *found) {
    const json_t *kinds = json_object_get(row, "kind");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        if (text_equal(json_string_value(json_array_get(kinds, i)), found->kind)) {
            return true;
        }
    }
    return false;
}

bool known_covers(const json_t *row, const finding *found) {
    /* An error of no stated size cannot be shown to be under a ceiling. */
    double error = found->unit != NULL ? found->error : INFINITY;
    return known_names_kind(row, found) && error <= field_number(row, "max_error") &&
           found->share <= field_number(row, "max_share");
}

bool known_is_witness(const json_t *row, const json_t *target, const case_result *result) {
    const char *witness = field_text(row, "witness");
    char *declared = declared_id(target, result);
    bool same = text_equal(witness, result->id) || text_equal(witness, declared);
    free(declared);
    return same;
}

static void add_remark(case_result *result, finding *found, const char *remark, const json_t *row) {
    char *message = text_format("%s; %s at %s", found->message, remark, field_text(row, "origin"));
    found->message = result_keep(result, message);
    free(message);
}

/* The row that covers a finding. Failing that, the finding is told of a row that nearly did. */
static const json_t *cover(const json_t *rows, case_result *result, finding *found) {
    const json_t *passed = NULL;
    const json_t *of_other_kind = NULL;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (known_covers(row, found)) {
            return row;
        }
        if (known_names_kind(row, found)) {
            passed = row;
        } else if (!field_flag(row, "bundled")) {
            of_other_kind = row;
        }
    }
    if (passed != NULL) {
        add_remark(result, found, "that is past a ceiling of the known finding", passed);
    } else if (of_other_kind != NULL) {
        add_remark(result, found, "this kind is not named by the known finding", of_other_kind);
    }
    return NULL;
}

static known_nature nature_of(const json_t *row) {
    return known_nature_named(field_text(row, "nature"));
}

/* A case that fails in several known ways is put down to the gravest. */
static void mark_known(const json_t *rows, case_result *result) {
    const json_t *gravest = NULL;
    bool all_covered = true;
    for (size_t i = 0; i < result->finding_count; i++) {
        const json_t *row = cover(rows, result, &result->findings[i]);
        all_covered = all_covered && row != NULL;
        gravest = gravest == NULL || nature_of(row) > nature_of(gravest) ? row : gravest;
    }
    result->known = result_keep(result, all_covered ? field_text(gravest, "reason") : NULL);
    result->nature = all_covered ? known_nature_name(nature_of(gravest)) : NULL;
}

static void mark_fixed(const json_t *rows, const json_t *target, case_result *result) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (known_is_witness(row, target, result)) {
            result->fixed = result_keep(result, field_text(row, "reason"));
            if (!field_flag(row, "bundled")) {
                char *message = text_format("this witness passes now, so the finding is fixed; "
                                            "remove or narrow the row at %s",
                                            field_text(row, "origin"));
                result_fail(result,
                            &(finding){.kind = KIND_STALE_KNOWN_FINDING, .message = message});
                free(message);
            }
        }
    }
}

void known_apply(const known_set *known, const json_t *target, case_result *result) {
    if (result->status == RESULT_SKIP) {
        return;
    }
    json_t *rows = known_rows_for(known, target, result);
    if (result_failed(result)) {
        mark_known(rows, result);
    } else if (result->status == RESULT_PASS) {
        mark_fixed(rows, target, result);
    }
    json_decref(rows);
}

static bool witness_is_absent(const json_t *row, const case_list *list) {
    const char *witness = field_text(row, "witness");
    const char *slash = witness != NULL ? strchr(witness, '/') : NULL;
    return witness != NULL && !field_flag(row, "bundled") &&
           (slash == NULL || json_object_get(list->places, slash + 1) == NULL);
}

const json_t *known_find_absent_witness(const known_set *known, const case_list *list) {
    json_t *labels = json_object();
    for (size_t i = 0; i < json_array_size(known->rows); i++) {
        const json_t *row = json_array_get(known->rows, i);
        if (witness_is_absent(row, list)) {
            const char *witness = field_text(row, "witness");
            json_object_setn_new(labels, witness, strcspn(witness, "/"), json_null());
        }
    }
    const json_t *doubtful = NULL;
    for (void *at = json_object_iter(labels); at != NULL; at = json_object_iter_next(labels, at)) {
        for (size_t i = 0; doubtful == NULL && i < list->count; i++) {
            char *id = text_format("%s/%s", json_object_iter_key(at), list->cases[i].name);
            row_positions found = {0};
            find_rows(&found, known, id);
            for (size_t j = 0; doubtful == NULL && j < found.count; j++) {
                const json_t *row = json_array_get(known->rows, found.items[j]);
                doubtful = witness_is_absent(row, list) ? row : NULL;
            }
            free(found.items);
            free(id);
        }
    }
    json_decref(labels);
    return doubtful;
}
