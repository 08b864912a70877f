/* Single values of any dtype: loading, storing, reading and writing. */
#ifndef CORE_ELEMENT_H
#define CORE_ELEMENT_H

#include "core/dtype.h"

/* Room for one element of any dtype, which starts at its first byte. */
typedef struct element {
    _Alignas(16) unsigned char bytes[16];
} element;

enum { ELEMENT_TEXT_SIZE = 128 };

/* The bits of an element of up to 8 bytes; sign-extended if the dtype is signed. */
uint64_t element_load_bits(const dtype *type, const void *source);

/* Stores the low bits, so integers wrap. */
void element_store_bits(const dtype *type, void *destination, uint64_t bits);

/* A float or, with `part` 0 or 1, a complex type's real or imaginary part, exactly. Integers
 * convert as in C. */
double element_load_real(const dtype *type, const void *source, int part);

/* Rounds to nearest even into a float or into one part of a complex element. In a format without
 * infinities, what would be infinite becomes NaN. */
void element_store_real(const dtype *type, void *destination, int part, double value);

/* Reads the forms of core/number.h and, for complex types, `1-2i`, `2j`, `inf+nani` and `(1+2j)`.
 * Floats are rounded once. A value outside the dtype's range is refused. */
bool element_parse(const dtype *type, const char *source, element *value, problem *why);

/* The shortest text that element_parse reads back as the same value. Returns `buffer`. */
const char *element_format(const dtype *type, const void *source, char buffer[ELEMENT_TEXT_SIZE]);

/* The same, but with the sign of a NaN: no result's is checked, but a library may go by an input's.
 */
const char *element_format_input(const dtype *type, const void *source,
                                 char buffer[ELEMENT_TEXT_SIZE]);

#endif
