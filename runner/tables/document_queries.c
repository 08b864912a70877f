/* Looks things up in a document, and refuses what is not as expected. */
#include "core/number.h"
#include "core/text.h"
#include "runner/tables/document.h"

#include <stdlib.h>

bool document_locate(const document *file, const node *at, problem *why) {
    return problem_prefix(why, "%s:%zu: ", file->path, at != NULL && at->line > 0 ? at->line : 1);
}

bool document_refuse(const document *file, const node *at, problem *why, const char *format, ...) {
    text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&message, format, arguments);
    va_end(arguments);
    problem_set(why, "%s", message.data);
    free(message.data);
    return document_locate(file, at, why);
}

const node *node_get(const node *mapping, const char *key) {
    for (size_t i = 0; mapping->kind == NODE_MAPPING && i < mapping->count; i += 2) {
        if (text_equal(mapping->items[i]->scalar, key)) {
            return mapping->items[i + 1];
        }
    }
    return NULL;
}

bool document_check_keys(const document *file, const node *mapping, const char *what,
                         const char *allowed, problem *why) {
    if (mapping->kind != NODE_MAPPING) {
        return document_refuse(file, mapping, why,
                               "%s must be `key: value` pairs, with a space after each colon; the "
                               "keys are: %s",
                               what, allowed);
    }
    for (size_t i = 0; i < mapping->count; i += 2) {
        if (!text_has_word(allowed, mapping->items[i]->scalar)) {
            text_unknown(why, "key", mapping->items[i]->scalar, allowed);
            return document_locate(file, mapping->items[i], why);
        }
    }
    return true;
}

bool document_scalar(const document *file, const node *mapping, const char *key, const char **value,
                     problem *why) {
    const node *found = node_get(mapping, key);
    *value = found != NULL && found->kind == NODE_SCALAR ? found->scalar : NULL;
    return found == NULL || *value != NULL ||
           document_refuse(file, found, why, "give `%s` exactly one value", key);
}

bool document_check_version(const document *file, const node *root, int newest, problem *why) {
    const char *written = NULL;
    wide_integer version = 1;
    if (!document_scalar(file, root, "version", &written, why)) {
        return false;
    }
    if (written != NULL && !number_parse_integer(written, 1, INT32_MAX, &version, why)) {
        problem_prefix(why, "the format's version: ");
        return document_locate(file, node_get(root, "version"), why);
    }
    return version <= newest ||
           document_refuse(file, node_get(root, "version"), why,
                           "the file has format version %d and this assay reads up to %d; use a "
                           "newer assay",
                           (int)version, newest);
}

bool document_flatten(const document *file, const node *value, const char *key, node *scalars,
                      problem *why) {
    if (value->kind == NODE_SCALAR) {
        node_add(scalars, value);
        return true;
    }
    if (value->kind != NODE_LIST) {
        return document_refuse(file, value, why, "give `%s` a value, or a list such as [a, b]",
                               key);
    }
    for (size_t i = 0; i < value->count; i++) {
        if (!document_flatten(file, value->items[i], key, scalars, why)) {
            return false;
        }
    }
    return true;
}
