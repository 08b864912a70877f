#include "runner/tables/yaml_hints.h"

#include <stdlib.h>
#include <string.h>

static char *line_of(const text *source, size_t number) {
    const char *at = source->data;
    for (size_t line = 0; line < number && strchr(at, '\n') != NULL; line++) {
        at = strchr(at, '\n') + 1;
    }
    return text_format("%.*s", (int)strcspn(at, "\r\n"), at);
}

static bool starts_a_value(const char *line, char mark) {
    for (const char *at = strchr(line, mark); at != NULL; at = strchr(at + 1, mark)) {
        if (at == line || strchr(" [,", at[-1]) != NULL) {
            return true;
        }
    }
    return false;
}

static const char *hint_for_error(const char *line, const char *context) {
    if (line[strspn(line, " ")] == '\t') {
        return "indent with spaces, not tabs";
    }
    if (text_starts_with(line, "```")) {
        return "remove the Markdown fence around the table";
    }
    if (starts_a_value(line, '*') && strstr(context, "alias") != NULL) {
        return "YAML reads a leading * as an alias, so put the pattern in quotes: \"*/sum/*\"";
    }
    if (starts_a_value(line, '>')) {
        return "YAML reads a leading > as a block of text, so put the range in quotes: \">=3.0\"";
    }
    if (strstr(context, "flow") != NULL) {
        return "check that each { and [ is closed, and that commas separate the items";
    }
    return strstr(context, "quoted") != NULL
               ? "close the quotes"
               : "check the indentation, and put text that holds ': ' or ' #' in quotes";
}

bool yaml_explain_error(const yaml_parser_t *parser, const char *path, const text *source,
                        problem *why) {
    const char *cause = parser->problem != NULL ? parser->problem : "not YAML";
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < source->length; i++) {
            line += source->data[i] == '\n';
        }
        return problem_set(why, "%s:%zu: %s; save the file as UTF-8 text", path, line, cause);
    }
    const char *context = parser->context != NULL ? parser->context : "";
    /* An unclosed bracket or quote is noticed later than where it can be mended. */
    bool unclosed = (strstr(context, "flow") != NULL && strstr(context, "node") == NULL) ||
                    strstr(context, "quoted") != NULL;
    size_t number = unclosed ? parser->context_mark.line : parser->problem_mark.line;
    char *line = line_of(source, number);
    /* Pasted from a web page, it looks like a space and spoils a line before the one reported. */
    bool hard_space = strstr(source->data, ":\xc2\xa0") != NULL;
    problem_set(why, "%s:%zu: %s%s%s; %s", path, number + 1, cause, context[0] != '\0' ? " " : "",
                context,
                hard_space ? "replace the no-break space after a colon with a plain one"
                           : hint_for_error(line, context));
    free(line);
    return false;
}
