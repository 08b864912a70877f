#include "reports/gates/compare/json_rows.h"

#include "core/memory.h"
#include "core/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct cursor {
    const char *at;
    const char *end;
} cursor;

static bool read_whole(const char *path, text *whole, problem *why) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return problem_set(why, "%s: %s", path, strerror(errno));
    }
    char block[65536];
    do {
        text_add_bytes(whole, block, fread(block, 1, sizeof block, file));
    } while (!feof(file) && !ferror(file));
    bool read = !ferror(file) || problem_set(why, "%s: %s", path, strerror(errno));
    fclose(file);
    return read;
}

static size_t non_finite_length(const char *at) {
    static const char *const words[] = {"-infinity", "infinity", "-inf", "inf", "-nan", "nan"};
    for (size_t i = 0; strchr("-iInN", *at) != NULL && i < COUNT_OF(words); i++) {
        if (strncasecmp(at, words[i], strlen(words[i])) == 0) {
            return strlen(words[i]);
        }
    }
    return 0;
}

static text without_non_finite(const text *source) {
    text mended = {0};
    const char *copied = source->data + (text_starts_with(source->data, "\xef\xbb\xbf") ? 3 : 0);
    const char *end = source->data + source->length;
    bool quoted = false;
    for (const char *at = copied; at < end; at++) {
        size_t length = quoted ? 0 : non_finite_length(at);
        if (length > 0) {
            text_add_bytes(&mended, copied, (size_t)(at - copied));
            text_add(&mended, "null");
            copied = at + length;
            at = copied - 1;
        } else if (quoted && *at == '\\') {
            at++;
        } else if (*at == '"') {
            quoted = !quoted;
        }
    }
    text_add_bytes(&mended, copied, (size_t)(end - copied));
    return mended;
}

static bool at_end(cursor *place) {
    place->at += strspn(place->at, " \t\r\n");
    return place->at == place->end;
}

static bool skip(cursor *place, char mark) {
    bool found = !at_end(place) && *place->at == mark;
    place->at += found;
    return found;
}

static bool cut_off(problem *why) {
    return problem_set(why, "the file is truncated: it ends in the middle of its JSON");
}

static bool expect(cursor *place, char mark, problem *why) {
    if (skip(place, mark)) {
        return true;
    }
    return at_end(place) ? cut_off(why) : problem_set(why, "not valid JSON: expected '%c'", mark);
}

static json_t *read_value(cursor *place, problem *why) {
    json_error_t error;
    json_t *value =
        json_loadb(place->at, (size_t)(place->end - place->at),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &error);
    place->at += error.position;
    if (value == NULL && at_end(place)) {
        cut_off(why);
    } else if (value == NULL) {
        problem_set(why, "not valid JSON: %s", error.text);
    }
    return value;
}

static bool read_rows(cursor *place, const row_reader *reader, problem *why) {
    if (skip(place, ']')) {
        return true;
    }
    bool taken = true;
    do {
        json_t *row = read_value(place, why);
        taken = row != NULL && reader->take(reader->context, row, why);
        json_decref(row);
    } while (taken && skip(place, ','));
    return taken && expect(place, ']', why);
}

static bool read_member(cursor *place, const char *name, const row_reader *reader, problem *why) {
    if (name == NULL) {
        return problem_set(why, "not valid JSON: expected a member's name");
    }
    if (!expect(place, ':', why)) {
        return false;
    }
    if (text_equal(name, reader->array_name) && skip(place, '[')) {
        json_object_set_new(reader->members, name, json_array());
        return read_rows(place, reader, why);
    }
    return json_object_set_new(reader->members, name, read_value(place, why)) == 0;
}

static bool read_object(cursor *place, const row_reader *reader, problem *why) {
    if (at_end(place)) {
        return problem_set(why, "the file is empty");
    }
    if (!skip(place, '{')) {
        return problem_set(why, "neither an assay record nor the JSON of Google Benchmark, nvbench "
                                "or pytest-benchmark");
    }
    if (skip(place, '}')) {
        return true;
    }
    bool read = true;
    do {
        json_t *name = read_value(place, why);
        read = name != NULL && read_member(place, json_string_value(name), reader, why);
        json_decref(name);
    } while (read && skip(place, ','));
    return read && expect(place, '}', why) &&
           (at_end(place) || problem_set(why, "not valid JSON: more follows the closing brace"));
}

bool json_rows_read(const char *path, const row_reader *reader, problem *why) {
    text whole = {.data = memory_array(1, 1), .capacity = 1};
    if (!read_whole(path, &whole, why)) {
        free(whole.data);
        return false;
    }
    text mended = without_non_finite(&whole);
    free(whole.data);
    cursor place = {mended.data, mended.data + mended.length};
    bool read = read_object(&place, reader, why);
    size_t line = 1;
    for (const char *at = mended.data; !read && at < place.at; at++) {
        line += *at == '\n';
    }
    free(mended.data);
    return read || problem_prefix(why, "%s:%zu: ", path, line);
}
