/* A YAML file as a tree whose nodes know their lines. Scalars stay text: what they mean is up to
 * the key. Aliases share nodes, and `<<` merges mappings. */
#ifndef RUNNER_TABLES_DOCUMENT_H
#define RUNNER_TABLES_DOCUMENT_H

#include "core/text.h"

#include <stddef.h>

enum { TABLE_BYTES_MAX = 4 << 20, DOCUMENT_DEPTH_MAX = 16, DOCUMENT_NODES_MAX = 2000000 };

typedef enum node_kind { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAPPING } node_kind;

typedef struct node {
    node_kind kind;
    int height;
    size_t line, column;
    char *scalar;
    const struct node **items; /* a mapping's keys, which are scalars, and values alternate */
    size_t count;
    size_t weight; /* nodes and text here and below, with aliases written out */
} node;

typedef struct document {
    const char *path;
    text source;
    int encoding; /* libyaml's name for it */
    node roots;   /* a list of the file's YAML documents that are not empty */
    node **all;
    size_t all_count;
} document;

/* Borrows `path`. Free the document even if this fails. */
bool document_read(document *file, const char *path, size_t most_bytes, problem *why);
void document_free(document *file);

/* Puts "file:line: " before the problem's message, or sets a message with it. They return false. */
bool document_locate(const document *file, const node *at, problem *why);
PRINTF_LIKE(4)
bool document_refuse(const document *file, const node *at, problem *why, const char *format, ...);

/* The value of a key, or NULL. */
const node *node_get(const node *mapping, const char *key);

/* Refuses anything but a mapping of `what` whose keys are among the space-separated `allowed`. */
bool document_check_keys(const document *file, const node *mapping, const char *what,
                         const char *allowed, problem *why);

/* Refuses a `version` that is not a whole number from 1 to `newest`. */
bool document_check_version(const document *file, const node *root, int newest, problem *why);

/* The text of a key, or NULL if it is absent. Refuses a value that is not one scalar. */
bool document_scalar(const document *file, const node *mapping, const char *key, const char **value,
                     problem *why);

/* The scalars of a key's value, which is one scalar or nested lists of them, added to a list that
 * starts from {0}. The caller frees its `items`. */
bool document_flatten(const document *file, const node *value, const char *key, node *scalars,
                      problem *why);

void node_add(node *parent, const node *child);

#endif
