/* The screen on all CPU cores, with the C library's double or long double functions. */
#ifndef SUITES_ENGINES_HUNT_HOST_SCREEN_H
#define SUITES_ENGINES_HUNT_HOST_SCREEN_H

#include "suites/engines/accuracy/call.h"
#include "suites/engines/hunt/screen.h"

typedef struct wider_function wider_function;

/* NULL for a function that rounds nothing. */
const wider_function *wider_find(const char *name, bool is_complex);

/* In long double for parts of 64 bits, and in double for narrower ones. */
screen_value wider_value(const wider_function *function, int bits, const double at[4]);

/* The point at `index` of box number `number`. */
point screen_point(const screen_job *job, const dtype *type, const screen_box *boxes, int number,
                   uint32_t index);

bool host_screen_fill(const point_call *call, const screen_job *job, const screen_box *boxes);

/* `results` has room for the whole call. */
bool host_screen_measure(const point_call *call, const screen_job *job, const screen_box *boxes,
                         const result_block *results, screen_report *reports);

#endif
