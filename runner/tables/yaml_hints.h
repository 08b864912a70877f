/* Says what the writer probably meant by a file that is not YAML. */
#ifndef RUNNER_TABLES_YAML_HINTS_H
#define RUNNER_TABLES_YAML_HINTS_H

#include "core/text.h"

#include <yaml.h>

/* Sets the parser's error, with file, line and a hint. Returns false. */
bool yaml_explain_error(const yaml_parser_t *parser, const char *path, const text *source,
                        problem *why);

#endif
