#include "core/fields.h"

#include "core/text.h"

#include <math.h>
#include <stdlib.h>

json_t *number_to_json(double value) {
    if (isfinite(value)) {
        return json_real(value);
    }
    return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

double number_from_json(const json_t *value) {
    if (json_is_number(value)) {
        return json_number_value(value);
    }
    const char *word = json_string_value(value);
    return text_equal(word, "inf") ? INFINITY : text_equal(word, "-inf") ? -INFINITY : NAN;
}

void field_set_text(json_t *object, const char *name, const char *value) {
    if (value != NULL) {
        char *valid = text_valid_utf8(value);
        json_object_set_new(object, name, json_string(valid));
        free(valid);
    }
}

void field_set_bytes(json_t *object, const char *name, const char *value) {
    text wide = {0};
    for (const unsigned char *at = (const unsigned char *)value; *at != '\0'; at++) {
        if (*at < 0x80) {
            text_add(&wide, "%c", *at);
        } else {
            text_add(&wide, "%c%c", 0xC0 | *at >> 6, *at & 0xBF);
        }
    }
    json_object_set_new(object, name, json_string(wide.data != NULL ? wide.data : ""));
    free(wide.data);
}

char *field_bytes(const json_t *object, const char *name) {
    text bytes = {0};
    for (const unsigned char *at = (const unsigned char *)field_text_or(object, name, "");
         *at != '\0'; at += *at < 0x80 ? 1 : 2) {
        text_add(&bytes, "%c", *at < 0x80 ? *at : (*at & 3) << 6 | (at[1] & 0x3F));
    }
    return text_take(&bytes);
}

void field_set_number(json_t *object, const char *name, double value) {
    json_object_set_new(object, name, number_to_json(value));
}

void field_set_integer(json_t *object, const char *name, json_int_t value) {
    json_object_set_new(object, name, json_integer(value));
}

const char *field_text(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

const char *field_text_or(const json_t *object, const char *name, const char *fallback) {
    const char *value = field_text(object, name);
    return value != NULL ? value : fallback;
}

double field_number(const json_t *object, const char *name) {
    return number_from_json(json_object_get(object, name));
}

json_int_t field_integer(const json_t *object, const char *name) {
    return json_integer_value(json_object_get(object, name));
}

bool field_flag(const json_t *object, const char *name) {
    return json_is_true(json_object_get(object, name));
}
