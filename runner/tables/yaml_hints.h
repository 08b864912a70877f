/* Says what the writer probably meant, where YAML reads something else or nothing. */
#ifndef RUNNER_TABLES_YAML_HINTS_H
#define RUNNER_TABLES_YAML_HINTS_H

#include "core/text.h"
#include "runner/tables/document.h"

#include <yaml.h>

/* Sets the parser's error, with file, line and a hint. Returns false. */
bool yaml_explain_error(const yaml_parser_t *parser, const char *path, const text *source,
                        problem *why);

/* Why an unquoted scalar that is about to join `parent` must be a slip, or NULL. */
const char *yaml_hint_for_scalar(const node *parent, const char *value);

#endif
