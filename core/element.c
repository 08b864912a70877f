#include "core/element.h"

#include "core/number.h"
#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an element is the low bytes of a word");

uint64_t element_load_bits(const dtype *type, const void *source) {
    uint64_t bits = 0;
    memcpy(&bits, source, type->size < 8 ? type->size : 8);
    if (type->kind == KIND_SIGNED) {
        uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
        bits = (bits ^ sign) - sign;
    }
    return bits;
}

void element_store_bits(const dtype *type, void *destination, uint64_t bits) {
    memcpy(destination, &bits, type->size < 8 ? type->size : 8);
}

/* A float narrower than f32, by its description. */
static double load_short_float(const dtype *type, const void *source) {
    uint64_t bits = element_load_bits(type, source);
    uint64_t sign = UINT64_C(1) << (type->bits - 1);
    uint64_t magnitude = bits & ~sign;
    int fraction_bits = type->precision - 1;
    /* The first step of the exponent field is the leading bit of a normal value. */
    uint64_t binade = magnitude >> fraction_bits == 0 ? 0 : (magnitude >> fraction_bits) - 1;
    double size = ldexp((double)(magnitude - (binade << fraction_bits)),
                        (int)binade + type->min_exponent - type->precision);
    if (magnitude > type->largest_bits) {
        size = type->has_infinity && magnitude == type->largest_bits + 1 ? INFINITY : NAN;
    }
    return bits & sign ? -size : size;
}

static void store_short_float(const dtype *type, void *destination, double value) {
    int fraction_bits = type->precision - 1;
    uint64_t overflow = type->largest_bits + 1;
    uint64_t bits = isnan(value) ? overflow | UINT64_C(1) << (fraction_bits - 1) : overflow;
    if (isfinite(value)) {
        int exponent = value == 0 ? type->min_exponent : ilogb(value) + 1;
        exponent = exponent < type->min_exponent ? type->min_exponent : exponent;
        /* The leading bit adds one to the exponent field, and so does a carry out of rounding. */
        uint64_t units = (uint64_t)rint(ldexp(fabs(value), type->precision - exponent));
        uint64_t rounded = ((uint64_t)(exponent - type->min_exponent) << fraction_bits) + units;
        bits = rounded < overflow ? rounded : overflow;
    }
    uint64_t sign = signbit(value) ? UINT64_C(1) << (type->bits - 1) : 0;
    element_store_bits(type, destination, bits | sign);
}

double element_load_real(const dtype *type, const void *source, int part) {
    if (dtype_is_integer(type)) {
        uint64_t bits = element_load_bits(type, source);
        return type->kind == KIND_SIGNED ? (double)(int64_t)bits : (double)bits;
    }
    size_t size = type->component->size;
    const char *place = (const char *)source + (size_t)part * size;
    if (size == sizeof(float)) {
        float value = 0;
        memcpy(&value, place, sizeof value);
        return value;
    }
    if (size == sizeof(double)) {
        double value = 0;
        memcpy(&value, place, sizeof value);
        return value;
    }
    return load_short_float(type, place);
}

void element_store_real(const dtype *type, void *destination, int part, double value) {
    size_t size = type->component->size;
    char *place = (char *)destination + (size_t)part * size;
    if (size == sizeof(float)) {
        float narrow = (float)value;
        memcpy(place, &narrow, sizeof narrow);
    } else if (size == sizeof(double)) {
        memcpy(place, &value, sizeof value);
    } else {
        store_short_float(type, place, value);
    }
}

static bool parse_integer(const dtype *type, const char *source, element *value, problem *why) {
    wide_integer range = (wide_integer)1 << (8 * type->size);
    wide_integer least = type->kind == KIND_SIGNED ? -range / 2 : 0;
    wide_integer parsed = 0;
    if (!number_parse_integer(source, least, least + range - 1, &parsed, why)) {
        return problem_prefix(why, "in %s, ", type->name);
    }
    element_store_bits(type, value, (uint64_t)parsed);
    return true;
}

static bool parse_part(const dtype *type, const char *source, element *value, int part,
                       problem *why) {
    double parsed = 0;
    bool widest = type->component->id == DTYPE_F64;
    if (!(widest ? number_parse_real : number_parse_real_sticky)(source, &parsed, why)) {
        return false;
    }
    element_store_real(type, value, part, parsed);
    double stored = element_load_real(type, value, part);
    if (!isnan(parsed) && stored != parsed && (!isfinite(stored) || stored == 0)) {
        return problem_set(why,
                           "'%.100s' does not fit %s, where it would become %g; write that, or use "
                           "a wider dtype",
                           source, type->name, stored);
    }
    return true;
}

/* Where the imaginary part starts: at the last sign that is not an exponent's. */
static size_t imaginary_start(const char *source) {
    size_t start = 0;
    bool hex = false;
    for (size_t i = 1; source[i - 1] != '\0' && source[i] != '\0'; i++) {
        int before = tolower((unsigned char)source[i - 1]);
        hex = hex || before == 'x';
        bool in_exponent = before == (hex ? 'p' : 'e') || before == '^' || before == '*';
        if ((source[i] == '+' || source[i] == '-') && !in_exponent) {
            start = i;
            hex = false;
        }
    }
    return start;
}

static bool parse_complex(const dtype *type, const char *source, element *value, problem *why) {
    size_t length = strlen(source);
    if (length > 2 && source[0] == '(' && source[length - 1] == ')') {
        source++;
        length -= 2;
    }
    bool has_imaginary = length > 0 && strchr("ijIJ", source[length - 1]) != NULL;
    char *real = text_format("%.*s", (int)(length - has_imaginary), source);
    bool read = true;
    if (has_imaginary) {
        char *split = real + imaginary_start(real);
        bool bare_unit = split[strspn(split, "+- ")] == '\0';
        char *imaginary = text_format("%s%s", split, bare_unit ? "1" : "");
        read = parse_part(type, imaginary, value, 1, why);
        free(imaginary);
        *split = '\0';
    }
    read = read && ((has_imaginary && real[0] == '\0') || parse_part(type, real, value, 0, why));
    free(real);
    return read || problem_prefix(why, "in a complex number such as 1-2i, ");
}

bool element_parse(const dtype *type, const char *source, element *value, problem *why) {
    *value = (element){0};
    if (dtype_is_integer(type)) {
        return parse_integer(type, source, value, why);
    }
    return type->kind == KIND_COMPLEX ? parse_complex(type, source, value, why)
                                      : parse_part(type, source, value, 0, why);
}

static const char *format_part(const dtype *real, double value, bool signs_nan,
                               char buffer[NUMBER_TEXT_SIZE]) {
    if (signs_nan && isnan(value) && signbit(value)) {
        snprintf(buffer, NUMBER_TEXT_SIZE, "-nan");
        return buffer;
    }
    if (real->id == DTYPE_F64 || !isfinite(value) || (value == rint(value) && fabs(value) < 1e15)) {
        return number_format_real(value, buffer);
    }
    for (int digits = 1; digits <= 9; digits++) {
        element again;
        problem ignored;
        snprintf(buffer, NUMBER_TEXT_SIZE, "%.*g", digits, value);
        if (parse_part(real, buffer, &again, 0, &ignored) &&
            element_load_real(real, &again, 0) == value) {
            break;
        }
    }
    return buffer;
}

static const char *format(const dtype *type, const void *source, bool signs_nan,
                          char buffer[ELEMENT_TEXT_SIZE]) {
    char real[NUMBER_TEXT_SIZE];
    char imaginary[NUMBER_TEXT_SIZE];
    if (type->kind == KIND_SIGNED) {
        snprintf(buffer, ELEMENT_TEXT_SIZE, "%" PRId64, (int64_t)element_load_bits(type, source));
    } else if (type->kind == KIND_UNSIGNED) {
        snprintf(buffer, ELEMENT_TEXT_SIZE, "%" PRIu64, element_load_bits(type, source));
    } else if (type->kind == KIND_FLOAT) {
        format_part(type, element_load_real(type, source, 0), signs_nan, buffer);
    } else {
        format_part(type->component, element_load_real(type, source, 0), signs_nan, real);
        format_part(type->component, element_load_real(type, source, 1), signs_nan, imaginary);
        snprintf(buffer, ELEMENT_TEXT_SIZE, "%.40s%s%.40si", real, imaginary[0] == '-' ? "" : "+",
                 imaginary);
    }
    return buffer;
}

const char *element_format(const dtype *type, const void *source, char buffer[ELEMENT_TEXT_SIZE]) {
    return format(type, source, false, buffer);
}

const char *element_format_input(const dtype *type, const void *source,
                                 char buffer[ELEMENT_TEXT_SIZE]) {
    return format(type, source, true, buffer);
}
