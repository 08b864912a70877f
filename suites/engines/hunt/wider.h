/* The C library's functions in the next wider type. They only ever nominate points. */
#ifndef SUITES_ENGINES_HUNT_WIDER_H
#define SUITES_ENGINES_HUNT_WIDER_H

#include "suites/engines/hunt/screen.h"

typedef struct wider_function wider_function;

/* NULL for a function that rounds nothing. */
const wider_function *wider_find(const char *name, bool is_complex);

/* In long double for parts of 64 bits, and in double for narrower ones. */
screen_value wider_value(const wider_function *function, int bits, const double at[4]);

#endif
