/* Strict reading of numbers as people write them, and writing them so that they read back. */
#ifndef CORE_NUMBER_H
#define CORE_NUMBER_H

#include "core/problem.h"

#include <stdint.h>

__extension__ typedef __int128 wide_integer;
__extension__ typedef unsigned __int128 wide_unsigned;

enum { NUMBER_TEXT_SIZE = 64 };

/* A whole number from `least` to `most`: 1000, 1_000, 0x3e8, 1e3, 1.5e3, 2^10-24, 2**10, 3*2^8. */
bool number_parse_integer(const char *source, wide_integer least, wide_integer most,
                          wide_integer *value, problem *why);

/* number_parse_integer from 0 to INT64_MAX. */
bool number_parse_count(const char *source, int64_t *value, problem *why);

/* Decimal, hex float, inf, nan, or the forms of number_parse_integer, also with a negative power.
 * A finite number that would become infinite, or a nonzero one zero, is refused. */
bool number_parse_real(const char *source, double *value, problem *why);

/* The same, rounded to odd, so that rounding it again to a narrower format rounds only once. */
bool number_parse_real_sticky(const char *source, double *value, problem *why);

/* true, yes, on, 1 and their opposites, in any case. */
bool number_parse_flag(const char *source, bool *value, problem *why);

/* The shortest decimal that reads back as `value`, or inf, -inf or nan. Returns `buffer`. */
const char *number_format_real(double value, char buffer[NUMBER_TEXT_SIZE]);

#endif
