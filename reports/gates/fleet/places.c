#include "reports/gates/fleet/places.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/record/record.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_one(places *list, const char *path) {
    problem why;
    record_place added = {.path = text_copy(path), .header = record_read_header(path, &why)};
    added.trouble = added.header == NULL ? text_copy(why.text) : NULL;
    list->items = memory_grow(list->items, list->count, sizeof added);
    list->items[list->count++] = added;
}

/* A folder without a record is added too: it is a job that died, which must not pass unseen. */
static void add_folders_in(places *list, const char *path) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        char *inner = text_format("%s/%s", path, entries[i]->d_name);
        struct stat about;
        if (entries[i]->d_name[0] != '.' && stat(inner, &about) == 0 && S_ISDIR(about.st_mode)) {
            add_one(list, inner);
        }
        free(inner);
        free(entries[i]);
    }
    free(entries);
}

void places_add(places *list, const char *path) {
    size_t before = list->count;
    char *record = text_format("%s/" RECORD_FILE, path);
    if (access(record, F_OK) != 0) {
        add_folders_in(list, path);
    }
    if (list->count == before) {
        add_one(list, path);
    }
    free(record);
}

void places_free(places *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        free(list->items[i].trouble);
        json_decref(list->items[i].header);
    }
    free(list->items);
    *list = (places){0};
}

static bool stat_record(const char *path, struct stat *about) {
    char *inner = text_format("%s/" RECORD_FILE, path);
    bool found = stat(inner, about) == 0 || stat(path, about) == 0;
    free(inner);
    return found;
}

bool places_include(const places *list, const char *folder) {
    struct stat wanted;
    struct stat about;
    bool exists = stat_record(folder, &wanted);
    for (size_t i = 0; exists && i < list->count; i++) {
        if (stat_record(list->items[i].path, &about) && about.st_dev == wanted.st_dev &&
            about.st_ino == wanted.st_ino) {
            return true;
        }
    }
    return false;
}

bool places_require_readable(const places *list, problem *why) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].header == NULL) {
            return problem_set(why, "%s", list->items[i].trouble);
        }
    }
    return true;
}

/* `owners` has the position of the record that each UUID was seen in. */
static bool claim_gpus(const places *list, size_t position, json_t *owners, problem *why) {
    const json_t *targets = json_object_get(list->items[position].header, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const char *uuid =
            field_text(json_object_get(json_array_get(targets, i), "device"), "uuid");
        if (uuid == NULL) {
            continue;
        }
        size_t owner = (size_t)field_integer(owners, uuid);
        if (json_object_get(owners, uuid) != NULL && owner != position) {
            return problem_set(why, "%s and %s are both records of %s; name only one of them",
                               list->items[owner].path, list->items[position].path, uuid);
        }
        field_set_integer(owners, uuid, (json_int_t)position);
    }
    return true;
}

bool places_require_distinct_gpus(const places *list, problem *why) {
    json_t *owners = json_object();
    bool distinct = true;
    for (size_t i = 0; distinct && i < list->count; i++) {
        distinct = claim_gpus(list, i, owners, why);
    }
    json_decref(owners);
    return distinct;
}

static bool require_like(const record_place *first, const record_place *other, const char *members,
                         problem *why) {
    for (void *at = json_object_iter(first->header); at != NULL;
         at = json_object_iter_next(first->header, at)) {
        const char *name = json_object_iter_key(at);
        if (text_has_word(members, name) &&
            !json_equal(json_object_iter_value(at), json_object_get(other->header, name))) {
            return problem_set(
                why, "%s does not go with %s: it has another %s", other->path, first->path,
                text_equal(name, "plan") ? "plan of tables, tier, filters and targets" : name);
        }
    }
    return true;
}

bool places_require_same(const places *list, const char *members, problem *why) {
    const record_place *first = NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].header != NULL) {
            first = first != NULL ? first : &list->items[i];
            if (!require_like(first, &list->items[i], members, why)) {
                return false;
            }
        }
    }
    return true;
}
