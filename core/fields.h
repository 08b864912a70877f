/* Members of JSON objects, past Jansson's refusal of stray bytes and non-finite numbers. */
#ifndef CORE_FIELDS_H
#define CORE_FIELDS_H

#include <jansson.h>
#include <stdbool.h>

/* A JSON number, or the string "inf", "-inf" or "nan". */
json_t *number_to_json(double value);

/* The reverse; NaN for anything else. */
double number_from_json(const json_t *value);

/* Stray bytes are spelled \xNN. A NULL value sets nothing. */
void field_set_text(json_t *object, const char *name, const char *value);
void field_set_number(json_t *object, const char *name, double value);
void field_set_integer(json_t *object, const char *name, json_int_t value);

/* For a path, whose bytes must arrive as they are: each travels as one character. The getter gives
 * a string for the caller to free, which is empty if the member is missing. */
void field_set_bytes(json_t *object, const char *name, const char *value);
char *field_bytes(const json_t *object, const char *name);

/* Getters take a NULL object. A missing member gives NULL, NaN, 0 and false. */
const char *field_text(const json_t *object, const char *name);
const char *field_text_or(const json_t *object, const char *name, const char *fallback);
double field_number(const json_t *object, const char *name);
json_int_t field_integer(const json_t *object, const char *name);
bool field_flag(const json_t *object, const char *name);

#endif
