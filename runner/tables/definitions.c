#include "runner/tables/definitions.h"

#include "core/memory.h"
#include "runner/home.h"
#include "runner/tables/scalar_place.h"

#include <stdlib.h>
#include <strings.h>

static char *bundled_path(const family *base) {
    return home_path("tables/%s/%s-operations.yaml", base->name, base->name);
}

static json_t *node_to_json(const node *written) {
    if (written->kind == NODE_EMPTY || written->kind == NODE_SCALAR) {
        return json_string(written->kind == NODE_SCALAR ? written->scalar : "");
    }
    json_t *made = written->kind == NODE_LIST ? json_array() : json_object();
    for (size_t i = 0; i < written->count; i++) {
        if (written->kind == NODE_LIST) {
            json_array_append_new(made, node_to_json(written->items[i]));
        } else if (i % 2 == 1) {
            json_object_set_new(made, written->items[i - 1]->scalar,
                                node_to_json(written->items[i]));
        }
    }
    return made;
}

/* The node that `fault` points to, at or below `written`, which stands under `key`. */
static const node *find_fault(const node *key, const node *written, const json_t *made,
                              const definition_fault *fault) {
    if (made == fault->value) {
        return fault->in_key ? key : written;
    }
    const node *found = NULL;
    for (size_t i = 0; found == NULL && i < written->count; i++) {
        const node *item = written->items[i];
        if (written->kind == NODE_LIST) {
            found = find_fault(item, item, json_array_get(made, i), fault);
        } else if (i % 2 == 1) {
            const node *name = written->items[i - 1];
            found = find_fault(name, item, json_object_get(made, name->scalar), fault);
        }
    }
    return found;
}

static family *define(const document *file, const node *name, const node *written,
                      const family *base, problem *why) {
    json_t *definition = node_to_json(written);
    definition_fault fault = {0};
    family *made = base->define(name->scalar, definition, &fault, why);
    if (made == NULL) {
        const node *at = fault.value != NULL ? find_fault(name, written, definition, &fault) : name;
        text_place place = {at->line, at->column};
        if (fault.line > 0 && at->kind == NODE_SCALAR) {
            place = scalar_place(file, at, (text_place){(size_t)fault.line, (size_t)fault.column});
        }
        problem_prefix(why, "%s:%zu:%zu: ", file->path, place.line, place.column);
    }
    json_decref(definition);
    return made;
}

static bool is_from(const defined_operation *item, const char *path, const family *base) {
    return text_equal(item->path, path) && text_equal(item->of->name, base->name);
}

static defined_operation *find_in(const definition_list *list, const char *path, const family *base,
                                  const char *op) {
    for (size_t i = 0; i < list->count; i++) {
        if (strcasecmp(list->items[i]->of->operations, op) == 0 &&
            is_from(list->items[i], path, base)) {
            return list->items[i];
        }
    }
    return NULL;
}

static bool add(definition_list *list, const document *file, const node *name, const node *written,
                const family *base, problem *why) {
    if (list->count == DEFINITIONS_MAX) {
        return document_refuse(file, name, why,
                               "the run is over the limit of %d operations; split it",
                               DEFINITIONS_MAX);
    }
    family *made = define(file, name, written, base, why);
    if (made == NULL) {
        return false;
    }
    const defined_operation *earlier = find_in(list, file->path, base, name->scalar);
    if (earlier != NULL) {
        bool same = text_equal(earlier->of->definition, made->definition) &&
                    text_equal(earlier->of->operations, made->operations);
        made->release(made);
        return same || document_refuse(file, name, why,
                                       "'%s' is already defined on line %zu; rename one of them",
                                       name->scalar, earlier->line);
    }
    defined_operation *added = memory_array(1, sizeof *added);
    *added = (defined_operation){made, text_copy(file->path), name->line, false};
    list->items = memory_grow(list->items, list->count, sizeof(defined_operation *));
    list->items[list->count++] = added;
    return true;
}

bool definitions_read(definition_list *list, const document *file, const node *root,
                      const family *base, problem *why) {
    const node *written = node_get(root, "operations");
    if (written == NULL) {
        return true;
    }
    if (base->define == NULL) {
        return document_refuse(file, written, why,
                               "the operations of %s are fixed; write `family: tensor` to define "
                               "your own",
                               base->name);
    }
    bool sound = (written->kind == NODE_MAPPING && written->count > 0) ||
                 document_refuse(file, written, why,
                                 "under `operations`, write each operation's name, a colon, and "
                                 "then its `inputs`, `outputs` and `formula`");
    for (size_t i = 0; sound && i < written->count; i += 2) {
        sound = add(list, file, written->items[i], written->items[i + 1], base, why);
    }
    return sound;
}

static bool read_bundled(definition_list *list, const char *path, const family *base,
                         problem *why) {
    for (size_t i = 0; i < list->count; i++) {
        if (is_from(list->items[i], path, base)) {
            return true;
        }
    }
    document file;
    bool read = document_read(&file, path, TABLE_BYTES_MAX, why);
    for (size_t i = 0; read && i < file.roots.count; i++) {
        read = definitions_read(list, &file, file.roots.items[i], base, why);
    }
    document_free(&file);
    why->environmental = !read;
    return read;
}

defined_operation *definitions_find(definition_list *list, const char *path, const family *base,
                                    const char *op, problem *why) {
    defined_operation *found = find_in(list, path, base, op);
    char *bundled = bundled_path(base);
    bool searched = found == NULL && read_bundled(list, bundled, base, why);
    found = searched ? find_in(list, bundled, base, op) : found;
    if (searched && found == NULL) {
        text names = {0};
        for (size_t i = 0; i < list->count; i++) {
            if (is_from(list->items[i], path, base) || is_from(list->items[i], bundled, base)) {
                text_add(&names, "%s%s", names.length > 0 ? " " : "",
                         list->items[i]->of->operations);
            }
        }
        char *choices = text_take(&names);
        text_unknown_operation(why, "op", op, choices);
        problem_prefix(why, "neither defined under `operations` nor bundled: ");
        free(choices);
    }
    free(bundled);
    return found;
}

bool definitions_use(definition_list *list, defined_operation *used, problem *why) {
    for (size_t i = 0; !used->in_use && i < list->count; i++) {
        const defined_operation *other = list->items[i];
        if (other->in_use && text_equal(other->of->operations, used->of->operations) &&
            !text_equal(other->of->definition, used->of->definition)) {
            return problem_set(why,
                               "this run has two operations called '%s', from %s:%zu and %s:%zu; "
                               "rename one, or run their tables apart",
                               used->of->operations, other->path, other->line, used->path,
                               used->line);
        }
    }
    used->in_use = true;
    return true;
}

void definitions_free(definition_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        list->items[i]->of->release(list->items[i]->of);
        free(list->items[i]->path);
        free(list->items[i]);
    }
    free(list->items);
    *list = (definition_list){0};
}
