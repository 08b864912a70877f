/* Reads a function's input from a person or a script, and prints its value there. */
#ifndef RUNNER_CLI_POINTS_H
#define RUNNER_CLI_POINTS_H

#include "reference/function.h"
#include "runner/cli/command.h"

#include <stdio.h>

#define POINT_SEPARATORS " \t\r\n,"

/* A word for each real number, rounded to the dtype; or, as findings print them, a word such as
 * `1-2i` for each complex one. */
bool point_parse_words(const math_function *function, const dtype *type, word_list numbers,
                       point *at, problem *why);

/* The same from a line, which it cuts into words. */
bool point_parse(const math_function *function, const dtype *type, char *line, point *at,
                 problem *why);

/* Prints the correctly rounded value and, unless `got` is NULL, that and its errors. */
typedef void point_printer(FILE *file, const math_function *function, const dtype *type,
                           const point *at, const point *got);

point_printer point_print_plain;  /* one line, for scripts */
point_printer point_print_pretty; /* a few lines, for people */

#endif
