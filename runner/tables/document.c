#include "runner/tables/document.h"

#include "core/memory.h"
#include "core/number.h"
#include "core/text.h"
#include "runner/tables/yaml_hints.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

typedef struct builder {
    document *file;
    yaml_parser_t parser;
    json_t *anchors; /* name to index in file->all */
    node *open[DOCUMENT_DEPTH_MAX + 1];
    int depth;
    problem *why;
} builder;

static bool read_source(builder *build, size_t most_bytes) {
    const char *path = build->file->path;
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL) {
        return problem_set(build->why, "%s: %s", path, strerror(errno));
    }
    char piece[1 << 16];
    size_t count = 0;
    do {
        count = fread(piece, 1, sizeof piece, stream);
        text_add_bytes(&build->file->source, piece, count);
    } while (count == sizeof piece && build->file->source.length <= most_bytes);
    int error = ferror(stream) ? errno : 0;
    fclose(stream);
    if (error != 0) {
        return problem_set(build->why, "%s: %s", path, strerror(error));
    }
    return build->file->source.length <= most_bytes ||
           problem_set(build->why, "%s:1: the file is over the limit of %zu MiB; split it", path,
                       most_bytes >> 20);
}

void node_add(node *parent, const node *child) {
    parent->items = memory_grow(parent->items, parent->count, sizeof(node *));
    parent->items[parent->count++] = child;
}

static bool all_digits(const char *value) {
    return value[0] != '\0' && value[strspn(value, "0123456789")] == '\0';
}

/* Why an unquoted scalar that is about to join `parent` must be a slip, or NULL. */
static const char *hint_for_scalar(const node *parent, const char *value) {
    const char *before = parent->count > 0 ? parent->items[parent->count - 1]->scalar : NULL;
    bool after_number = before != NULL && all_digits(before + (before[0] == '-'));
    bool is_key = parent->kind == NODE_MAPPING && parent->count % 2 == 0;
    bool zero_led_group = parent->kind == NODE_LIST && strlen(value) == 3 && value[0] == '0';
    if (after_number && all_digits(value) && (is_key || zero_led_group)) {
        return "a comma inside { } or [ ] ends the number; write 1000 or 1_000, a decimal with a "
               "point, and several values as a list such as [1, 2]";
    }
    if (is_key && strchr(value, ':') != NULL) {
        return "put a space after the colon, as in `size: 8`";
    }
    return NULL;
}

static node *create(builder *build, node_kind kind, const yaml_event_t *event,
                    const yaml_char_t *anchor) {
    document *file = build->file;
    node *made = memory_array(1, sizeof *made);
    *made = (node){.kind = kind,
                   .line = event->start_mark.line + 1,
                   .column = event->start_mark.column + 1,
                   .weight = 1};
    if (anchor != NULL) {
        json_object_set_new(build->anchors, (const char *)anchor,
                            json_integer((json_int_t)file->all_count));
    }
    file->all = memory_grow(file->all, file->all_count, sizeof(node *));
    file->all[file->all_count++] = made;
    return made;
}

static bool refuse_nesting(builder *build, const node *at) {
    return document_refuse(build->file, at, build->why,
                           "nesting is over the limit of %d levels; flatten it",
                           DOCUMENT_DEPTH_MAX);
}

static bool attach(builder *build, const node *child) {
    node *parent = build->open[build->depth];
    if (parent->kind == NODE_MAPPING && parent->count % 2 == 0 && child->kind != NODE_SCALAR) {
        return document_refuse(build->file, child, build->why,
                               "a key must be a word; check the braces, commas and indentation");
    }
    if (build->depth > 0 || child->kind != NODE_EMPTY) {
        node_add(parent, child);
    }
    parent->weight += child->weight;
    parent->height = child->height >= parent->height ? child->height + 1 : parent->height;
    if (parent->weight > DOCUMENT_NODES_MAX) {
        return document_refuse(build->file, parent->line > 0 ? parent : child, build->why,
                               "with its aliases written out, this is over the limit of %d values; "
                               "split the file",
                               DOCUMENT_NODES_MAX);
    }
    return build->depth + child->height <= DOCUMENT_DEPTH_MAX || refuse_nesting(build, parent);
}

static bool add_scalar(builder *build, const yaml_event_t *event) {
    const char *value = (const char *)event->data.scalar.value;
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    bool empty = plain && (value[0] == '\0' || text_has_word("~ null Null NULL", value));
    node *made = create(build, empty ? NODE_EMPTY : NODE_SCALAR, event, event->data.scalar.anchor);
    made->scalar = text_copy(value);
    made->weight += event->data.scalar.length / 32;
    if (strlen(value) != event->data.scalar.length) {
        return document_refuse(build->file, made, build->why, "remove the NUL from this value");
    }
    const char *hint = plain ? hint_for_scalar(build->open[build->depth], value) : NULL;
    return hint != NULL ? document_refuse(build->file, made, build->why, "%s", hint)
                        : attach(build, made);
}

static bool add_alias(builder *build, const yaml_event_t *event) {
    const char *name = (const char *)event->data.alias.anchor;
    const json_t *index = json_object_get(build->anchors, name);
    const node *named = index != NULL ? build->file->all[json_integer_value(index)] : NULL;
    for (int level = 1; level <= build->depth; level++) {
        named = named == build->open[level] ? NULL : named;
    }
    if (named == NULL) {
        return document_refuse(build->file, &(node){.line = event->start_mark.line + 1}, build->why,
                               "'*%.100s' names no finished anchor; if it is a pattern, put it in "
                               "quotes",
                               name);
    }
    return attach(build, named);
}

static bool open_collection(builder *build, node *made) {
    if (build->depth == DOCUMENT_DEPTH_MAX) {
        return refuse_nesting(build, made);
    }
    build->open[++build->depth] = made;
    return true;
}

static bool merge_into(builder *build, node *mapping, const node *source, json_t *seen) {
    const node *const *sources = source->kind == NODE_LIST ? source->items : &source;
    for (size_t i = 0; i < (source->kind == NODE_LIST ? source->count : 1); i++) {
        if (sources[i]->kind != NODE_MAPPING) {
            return document_refuse(build->file, mapping, build->why, "give `<<` a mapping's alias");
        }
        for (size_t j = 0; j < sources[i]->count; j += 2) {
            if (json_object_get(seen, sources[i]->items[j]->scalar) == NULL) {
                json_object_set_new(seen, sources[i]->items[j]->scalar, json_null());
                node_add(mapping, sources[i]->items[j]);
                node_add(mapping, sources[i]->items[j + 1]);
            }
        }
    }
    return true;
}

/* Refuses repeated keys, of which YAML readers usually keep the last in silence; applies `<<`. */
static bool finish_mapping(builder *build, node *mapping) {
    node written = *mapping;
    const node *merged = NULL;
    json_t *seen = json_object();
    bool sound = true;
    mapping->items = NULL;
    mapping->count = 0;
    for (size_t i = 0; sound && i < written.count; i += 2) {
        const node *key = written.items[i];
        const json_t *earlier = json_object_get(seen, key->scalar);
        sound =
            earlier == NULL ||
            document_refuse(build->file, key, build->why,
                            "the key '%.100s' is repeated from line %lld; keep one, with a list "
                            "such as [a, b] for several values",
                            key->scalar, json_integer_value(earlier));
        json_object_set_new(seen, key->scalar, json_integer((json_int_t)key->line));
        if (text_equal(key->scalar, "<<")) {
            merged = written.items[i + 1];
        } else {
            node_add(mapping, key);
            node_add(mapping, written.items[i + 1]);
        }
    }
    sound = sound && (merged == NULL || merge_into(build, mapping, merged, seen));
    json_decref(seen);
    free(written.items);
    return sound;
}

static bool handle(builder *build, const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(build, event);
    case YAML_ALIAS_EVENT:
        return add_alias(build, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(build,
                               create(build, NODE_LIST, event, event->data.sequence_start.anchor));
    case YAML_MAPPING_START_EVENT:
        return open_collection(
            build, create(build, NODE_MAPPING, event, event->data.mapping_start.anchor));
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: {
        node *closed = build->open[build->depth--];
        return (closed->kind != NODE_MAPPING || finish_mapping(build, closed)) &&
               attach(build, closed);
    }
    default:
        return true;
    }
}

static bool parse(builder *build) {
    bool sound = true;
    bool ended = false;
    while (sound && !ended) {
        yaml_event_t event;
        if (!yaml_parser_parse(&build->parser, &event)) {
            return yaml_explain_error(&build->parser, build->file->path, &build->file->source,
                                      build->why);
        }
        sound = handle(build, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    return sound;
}

bool document_read(document *file, const char *path, size_t most_bytes, problem *why) {
    *file = (document){.path = path, .roots = {.kind = NODE_LIST}};
    builder build = {.file = file, .anchors = json_object(), .open = {&file->roots}, .why = why};
    bool read = read_source(&build, most_bytes) && (yaml_parser_initialize(&build.parser) ||
                                                    problem_environment(why, "out of memory"));
    if (read) {
        yaml_parser_set_input_string(&build.parser, (const unsigned char *)file->source.data,
                                     file->source.length);
        read = parse(&build);
        file->encoding = (int)build.parser.encoding;
        yaml_parser_delete(&build.parser);
    }
    json_decref(build.anchors);
    return read;
}

void document_free(document *file) {
    for (size_t i = 0; i < file->all_count; i++) {
        free(file->all[i]->scalar);
        free(file->all[i]->items);
        free(file->all[i]);
    }
    free(file->all);
    free(file->source.data);
    free(file->roots.items);
    *file = (document){0};
}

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
