#include "runner/tables/row.h"

#include "core/text.h"
#include "suites/spelling.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static bool check_keys(const row *swept, problem *why) {
    text allowed = {0};
    text_add(&allowed, "op dtype");
    for (const table_key *key = swept->of->keys; key->name != NULL; key++) {
        text_add(&allowed, " %s", key->name);
    }
    text_add(&allowed, " tier host_tier");
    bool sound = document_check_keys(swept->file, swept->written, "a row", allowed.data, why);
    free(allowed.data);
    return sound;
}

static bool read_tier(const row *swept, const char *key, tier *smallest, problem *why) {
    const char *written = NULL;
    if (!document_scalar(swept->file, swept->written, key, &written, why)) {
        return false;
    }
    if (written == NULL) {
        return true;
    }
    char *name =
        spelling_settle(&(table_key){"tier", KEY_WORD, .choices = TIER_NAMES}, written, why);
    if (name == NULL) {
        return document_locate(swept->file, node_get(swept->written, key), why);
    }
    *smallest = tier_named(name);
    free(name);
    return true;
}

static bool join_data(row *swept, row_column *column, problem *why) {
    text joined = {0};
    bool sound = column->written->height <= 1 ||
                 document_refuse(
                     swept->file, column->written, why,
                     "write `%s` as one flat list, in row-major order; `shape` gives the extents",
                     column->key);
    for (size_t i = 0; sound && i < column->choices.count; i++) {
        const node *item = column->choices.items[i];
        sound = (item->scalar[0] != '\0' && strchr(item->scalar, '\n') == NULL) ||
                document_refuse(swept->file, item, why, "write `%s` as a list such as [1, 2]",
                                column->key);
        text_add(&joined, "%s%s", i > 0 ? "\n" : "", item->scalar);
    }
    swept->data_bytes += (double)joined.length;
    column->data = text_take(&joined);
    return sound;
}

static bool add_column(row *swept, const char *key, bool is_data, problem *why) {
    const node *written = node_get(swept->written, key);
    if (written == NULL) {
        return true;
    }
    row_column *column = &swept->columns[swept->column_count++];
    *column = (row_column){.key = key, .written = written};
    if (!document_flatten(swept->file, written, key, &column->choices, why)) {
        return false;
    }
    if (is_data) {
        return join_data(swept, column, why);
    }
    swept->combinations *= (double)column->choices.count;
    return column->choices.count > 0 ||
           document_refuse(swept->file, written, why,
                           "`%s` is an empty list, so the row has no case; give it a value", key);
}

/* Paths are made absolute, so that the row of a failure can be pasted into any table. */
static bool add_files(row *swept, const char *key, problem *why) {
    const node *written = node_get(swept->written, key);
    if (written == NULL) {
        return true;
    }
    char *folder = text_copy(swept->file->path);
    char *absolute = realpath(dirname(folder), NULL);
    text lines = {0};
    bool sound = written->kind == NODE_MAPPING && written->count > 0;
    for (size_t i = 0; sound && i < written->count; i += 2) {
        const char *name = written->items[i]->scalar;
        const char *path =
            written->items[i + 1]->kind == NODE_SCALAR ? written->items[i + 1]->scalar : "";
        bool relative = path[0] != '/' && absolute != NULL;
        sound = path[0] != '\0' && strchr(path, '\n') == NULL && strpbrk(name, " \n") == NULL;
        text_add(&lines, "\n%s %s%s%s", name, relative ? absolute : "", relative ? "/" : "", path);
    }
    free(absolute);
    free(folder);
    swept->columns[swept->column_count++] =
        (row_column){.key = key, .written = written, .data = text_take(&lines)};
    return sound || document_refuse(
                        swept->file, written, why,
                        "give `%s` one path for each input, as in `%s: {x: logits.npy}`", key, key);
}

static bool gives_no_size(const row *swept) {
    const char *size_keys = swept->of->size_keys;
    bool none = size_keys != NULL;
    for (size_t i = 0; none && i < swept->written->count; i += 2) {
        none = !text_has_word(size_keys, swept->written->items[i]->scalar);
    }
    return none;
}

bool row_read(row *swept, const document *file, const node *written, const family *of,
              problem *why) {
    *swept = (row){.file = file, .written = written, .of = of, .combinations = 1};
    bool defined = of->definition != NULL;
    if (!check_keys(swept, why) || (!defined && !add_column(swept, "op", false, why)) ||
        !add_column(swept, "dtype", false, why)) {
        return false;
    }
    swept->is_outline = gives_no_size(swept);
    if (defined && !swept->is_outline && swept->column_count == 0 &&
        node_get(written, "files") == NULL) {
        return document_refuse(file, written, why, "a row that gives a size needs `dtype`");
    }
    if (!defined && swept->column_count < 2) {
        return document_refuse(file, written, why,
                               "a row needs `op` and `dtype`; the operations of %s are: %s",
                               of->name, of->operations);
    }
    for (const table_key *key = of->keys; key->name != NULL; key++) {
        if (key->type == KEY_FILES
                ? !add_files(swept, key->name, why)
                : !add_column(swept, key->name, key->type == KEY_DATA || key->type == KEY_EXPECT,
                              why)) {
            return false;
        }
    }
    if (!read_tier(swept, "tier", &swept->gpu_tier, why)) {
        return false;
    }
    swept->host_tier = swept->gpu_tier;
    return read_tier(swept, "host_tier", &swept->host_tier, why);
}

void row_free(row *swept) {
    for (size_t i = 0; i < swept->column_count; i++) {
        free(swept->columns[i].choices.items);
        free(swept->columns[i].data);
    }
    swept->column_count = 0;
}

static bool set_column(test_case *made, const char *key, const char *written, problem *why) {
    if (text_equal(key, "dtype")) {
        made->type = dtype_find(written, why);
        return made->type != NULL;
    }
    if (!text_equal(key, "op")) {
        return case_set_written(made, key, written, why) || problem_prefix(why, "%s: ", key);
    }
    table_key operation = {"op", KEY_WORD, .choices = made->family->operations};
    char *op = spelling_settle(&operation, written, why);
    if (op == NULL) {
        return false;
    }
    snprintf(made->op, sizeof made->op, "%s", op);
    free(op);
    return true;
}

static settlement settle(const row *swept, test_case *made, problem *why) {
    why->text[0] = '\0';
    why->subject = NULL;
    why->environmental = false;
    settlement settled = swept->of->settle(made, why);
    if (settled == CASE_SETTLED) {
        return settled;
    }
    if (why->text[0] == '\0') {
        problem_set(why, "%s is not defined for %s with these keys", made->op, made->type->name);
    } else if (why->subject != NULL && strstr(why->text, why->subject) == NULL) {
        problem_prefix(why, "%s: ", why->subject);
    }
    const node *blamed = node_get(swept->written, why->subject);
    document_locate(swept->file, blamed != NULL ? blamed : swept->written, why);
    return settled;
}

settlement row_apply(const row *swept, size_t combination, test_case *made, problem *why) {
    if (swept->of->definition != NULL) {
        snprintf(made->op, sizeof made->op, "%s", swept->of->operations);
    }
    for (size_t i = swept->column_count; i-- > 0;) {
        const row_column *column = &swept->columns[i];
        const node *chosen = column->written;
        if (column->data == NULL) {
            chosen = column->choices.items[combination % column->choices.count];
            combination /= column->choices.count;
        }
        if (!set_column(made, column->key, column->data != NULL ? column->data : chosen->scalar,
                        why)) {
            document_locate(swept->file, chosen, why);
            return CASE_BAD;
        }
    }
    return settle(swept, made, why);
}
