/* Styles differ in what they do to white space, but a value has the same visible characters as its
 * source, in the same order. So those are counted in one and counted off in the other. */
#include "runner/tables/scalar_place.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

typedef struct source_cursor {
    const document *file;
    size_t at;
    text_place place;
} source_cursor;

static size_t unit_size(const document *file) {
    return file->encoding == YAML_UTF8_ENCODING ? 1 : 2;
}

/* The next code unit; 0 at the end. */
static unsigned peek(const source_cursor *cursor) {
    const document *file = cursor->file;
    if (cursor->at + unit_size(file) > file->source.length) {
        return 0;
    }
    const unsigned char *bytes = (const unsigned char *)file->source.data + cursor->at;
    return file->encoding == YAML_UTF8_ENCODING      ? bytes[0]
           : file->encoding == YAML_UTF16LE_ENCODING ? bytes[0] | (unsigned)bytes[1] << 8
                                                     : bytes[1] | (unsigned)bytes[0] << 8;
}

static bool is_among(unsigned unit, const char *characters) {
    return unit != 0 && unit < 0x80 && strchr(characters, (int)unit) != NULL;
}

static bool is_blank(unsigned unit) {
    return is_among(unit, " \t\r\n");
}

/* Passes one character and returns its first code unit. */
static unsigned advance(source_cursor *cursor) {
    size_t size = unit_size(cursor->file);
    unsigned passed = peek(cursor);
    do {
        cursor->at += size;
    } while (size == 1 ? peek(cursor) >> 6 == 2 : peek(cursor) >> 10 == 0x37);
    bool breaks = passed == '\n' || (passed == '\r' && peek(cursor) != '\n');
    cursor->place.line += breaks;
    cursor->place.column = breaks ? 1 : cursor->place.column + 1;
    return passed;
}

static void advance_to(source_cursor *cursor, const char *characters) {
    while (peek(cursor) != 0 && !is_among(peek(cursor), characters)) {
        advance(cursor);
    }
}

/* Passes an anchor, a tag, comments and the opening of the scalar. Returns its quote, or 0. */
static unsigned enter(source_cursor *cursor) {
    while (is_among(peek(cursor), "&!# \t\r\n")) {
        unsigned first = advance(cursor);
        if (!is_blank(first)) {
            advance_to(cursor, first == '#' ? "\r\n" : " \t\r\n");
        }
    }
    if (is_among(peek(cursor), "|>")) {
        advance_to(cursor, "\r\n");
        return 0;
    }
    return is_among(peek(cursor), "'\"") ? advance(cursor) : 0;
}

/* Passes the source of one character of the value. Returns whether that is visible. */
static bool pass_character(source_cursor *cursor, unsigned quote) {
    unsigned first = advance(cursor);
    if (quote == '\'' && first == quote) {
        advance(cursor);
    }
    if (quote != '"' || first != '\\') {
        return !is_blank(first);
    }
    unsigned letter = advance(cursor);
    char digits[9] = "";
    for (int i = 0; i < (letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0); i++) {
        digits[i] = (char)advance(cursor);
    }
    return digits[0] != '\0' ? !is_blank((unsigned)strtoul(digits, NULL, 16))
                             : !is_blank(letter) && !is_among(letter, "ntr");
}

text_place scalar_place(const document *file, const node *scalar, text_place within) {
    const unsigned char *value = (const unsigned char *)scalar->scalar;
    size_t visible = 0;
    for (text_place at = {1, 1}; *value != '\0'; value++) {
        if (at.line > within.line || (at.line == within.line && at.column >= within.column)) {
            break;
        }
        visible += !is_blank(*value) && *value >> 6 != 2;
        at = *value == '\n' ? (text_place){at.line + 1, 1} : (text_place){at.line, at.column + 1};
    }
    source_cursor cursor = {file, 0, {1, 1}};
    if (unit_size(file) == 2 || text_starts_with(file->source.data, "\xEF\xBB\xBF")) {
        cursor.at = unit_size(file) == 2 ? 2 : 3;
    }
    while (peek(&cursor) != 0 &&
           (cursor.place.line < scalar->line || cursor.place.column < scalar->column)) {
        advance(&cursor);
    }
    unsigned quote = enter(&cursor);
    while (visible > 0 && peek(&cursor) != 0) {
        visible -= pass_character(&cursor, quote);
    }
    /* A place at the end of a line or of the value is just after its last visible character. */
    text_place found = cursor.place;
    while (*value != '\0' && !is_blank(*value) && peek(&cursor) != 0 &&
           !pass_character(&cursor, quote)) {
        found = cursor.place;
    }
    return found;
}
