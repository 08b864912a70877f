/* Strings: building, matching and suggesting. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "core/problem.h"

#include <stdarg.h>
#include <stddef.h>

/* A list of borrowed strings. */
typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

/* A growing string. Start from {0}; the owner frees `data`, which is NULL until the first add. */
typedef struct text {
    char *data;
    size_t length;
    size_t capacity;
} text;

PRINTF_LIKE(2) void text_add(text *built, const char *format, ...);
void text_add_list(text *built, const char *format, va_list arguments);
void text_add_bytes(text *built, const char *bytes, size_t count);

/* Adds what the calling function was given from `format` on. */
#define TEXT_ADD_ARGUMENTS(built, format)                                                          \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        text_add_list(&(built), format, arguments);                                                \
        va_end(arguments);                                                                         \
    } while (0)

/* Adds a word so that a POSIX shell reads it back unchanged, quoted only if need be. */
void text_add_shell_word(text *built, const char *word);

/* Hands over the string, never NULL, and empties `built`. */
__attribute__((returns_nonnull)) char *text_take(text *built);

/* Each returns a string for the caller to free. text_copy(NULL) is NULL. */
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *text_format(const char *format, ...);
char *text_copy(const char *source);

/* A copy that is valid UTF-8, with each stray byte spelled \xNN. */
char *text_valid_utf8(const char *source);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* NULL equals only NULL. */
bool text_equal(const char *left, const char *right);
bool text_starts_with(const char *whole, const char *start);
bool text_ends_with(const char *whole, const char *end);

/* Whether the space-separated `words` hold `word`. */
bool text_has_word(const char *words, const char *word);

/* Shell-style matching in which `*` crosses slashes. */
bool text_matches(const char *pattern, const char *subject);

/* Sets "unknown WHAT 'given'" with the nearest of the space-separated `choices`, or with all of
 * them if none is near. Returns false. */
bool text_unknown(problem *why, const char *what, const char *given, const char *choices);

/* The same for the name of an operation. `sinh` is no misspelling of `sin`, nor `argmin` of
 * `argmax`, so it suggests a choice only where a slip of the fingers is the one explanation. */
bool text_unknown_operation(problem *why, const char *what, const char *given, const char *choices);

#endif
