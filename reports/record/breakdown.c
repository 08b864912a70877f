#include "reports/record/breakdown.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { GROUPS_SHOWN = 20, MEMBERS_SHOWN = 8, TITLE_LENGTH = 200 };

/* An id is target/family/op/dtype/...; this gives its parts from `first` up to `end`. */
static char *id_parts(const char *id, int first, int end) {
    const char *start = id;
    for (int part = 0; part < end && *id != '\0'; part++) {
        id += part > 0;
        start = part <= first ? id : start;
        id += strcspn(id, "/");
    }
    return text_format("%.*s", (int)(id - start), start);
}

/* Reasons that differ only in a size are one reason. The digits of a name such as f16 stay. */
static char *without_numbers(const char *reason) {
    text kept = {0};
    for (const char *at = reason; *at != '\0';) {
        bool is_number = isdigit((unsigned char)*at);
        size_t length = 1;
        while (isalnum((unsigned char)*at) &&
               (isalnum((unsigned char)at[length]) ||
                (is_number && at[length] == '.' && isdigit((unsigned char)at[length + 1])))) {
            length++;
        }
        text_add_bytes(&kept, is_number ? "N" : at, is_number ? 1 : length);
        at += length;
    }
    return text_take(&kept);
}

/* A group is titled by its key once its cases differ in `title`. */
static void count_in(json_t **groups, const char *key, const char *title, const char *member) {
    *groups = *groups != NULL ? *groups : json_object();
    json_t *group = json_object_get(*groups, key);
    if (group == NULL) {
        group = json_pack("{s{}}", "members");
        field_set_text(group, "title", title);
        json_object_set_nocheck(*groups, key, group);
        json_decref(group);
    } else if (!text_equal(field_text(group, "title"), title)) {
        field_set_text(group, "title", key);
    }
    field_set_integer(group, "count", field_integer(group, "count") + 1);
    json_object_set_new(json_object_get(group, "members"), member, json_null());
}

void breakdown_add(breakdown *groups, const case_result *result) {
    if (result->status == RESULT_SKIP) {
        const char *given = result->reason != NULL ? result->reason : "no reason was given";
        char *target = id_parts(result->id, 0, 1);
        char *op = id_parts(result->id, 2, 3);
        char *reason = text_format("%.*s", (int)strcspn(given, "\n"), given);
        char *general = without_numbers(reason);
        char *title = text_format("%s: %s", target, reason);
        char *key = text_format("%s: %s", target, general);
        count_in(&groups->skips, key, title, op);
        char *made[] = {target, op, reason, general, title, key};
        for (size_t i = 0; i < COUNT_OF(made); i++) {
            free(made[i]);
        }
    }
    for (size_t i = 0; result_is_finding(result) && i < result->finding_count; i++) {
        char *op = id_parts(result->id, 0, 3);
        char *type = id_parts(result->id, 3, 4);
        char *key = text_format("%s: %s", op, result->findings[i].kind);
        count_in(&groups->failures, key, key, type);
        free(key);
        free(type);
        free(op);
    }
}

static int largest_first(const void *left, const void *right) {
    const json_t *one = *(const json_t *const *)left;
    const json_t *other = *(const json_t *const *)right;
    json_int_t more = field_integer(other, "count") - field_integer(one, "count");
    return more != 0 ? (more > 0) - (more < 0)
                     : strcmp(field_text(one, "title"), field_text(other, "title"));
}

static void add_group(text *lines, const json_t *group) {
    text_add(lines, "%7lld  %.*s (", (long long)field_integer(group, "count"), TITLE_LENGTH,
             field_text(group, "title"));
    json_t *members = json_object_get(group, "members");
    const char *name = NULL;
    json_t *ignored = NULL;
    size_t shown = 0;
    json_object_foreach(members, name, ignored) {
        if (shown == MEMBERS_SHOWN) {
            text_add(lines, " and %zu more", json_object_size(members) - shown);
            break;
        }
        text_add(lines, "%s%s", shown++ > 0 ? " " : "", name);
    }
    text_add(lines, ")\n");
}

static void add_section(text *lines, const char *heading, json_t *groups) {
    size_t count = 0;
    const json_t **sorted = memory_array(json_object_size(groups) + 1, sizeof(json_t *));
    const char *key = NULL;
    json_t *group = NULL;
    json_object_foreach(groups, key, group) {
        sorted[count++] = group;
    }
    qsort(sorted, count, sizeof(json_t *), largest_first);
    text_add(lines, "%s", count > 0 ? heading : "");
    long long rest = 0;
    for (size_t i = 0; i < count; i++) {
        if (i < GROUPS_SHOWN) {
            add_group(lines, sorted[i]);
        } else {
            rest += field_integer(sorted[i], "count");
        }
    }
    if (rest > 0) {
        text_add(lines, "%7lld  in %zu smaller group%s\n", rest, count - GROUPS_SHOWN,
                 plural(count - GROUPS_SHOWN));
    }
    free(sorted);
}

char *breakdown_lines(const breakdown *groups) {
    text lines = {0};
    add_section(&lines, "Skips, by reason:\n", groups->skips);
    add_section(&lines, "Failures, by operation and kind:\n", groups->failures);
    char *valid = text_valid_utf8(lines.data);
    free(lines.data);
    return valid;
}

void breakdown_free(breakdown *groups) {
    json_decref(groups->failures);
    json_decref(groups->skips);
    *groups = (breakdown){0};
}
