#ifndef CORE_MEDIAN_H
#define CORE_MEDIAN_H

#include <stddef.h>

/* Sorts the values, none of which may be NaN. NaN if there are none. */
double median_in_place(double *values, size_t count);

#endif
