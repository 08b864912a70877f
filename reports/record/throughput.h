/* What a timed result says about rates, and what a reader should be warned of. */
#ifndef REPORTS_RECORD_THROUGHPUT_H
#define REPORTS_RECORD_THROUGHPUT_H

#include <jansson.h>
#include <stdbool.h>

/* A figure that does not apply is NaN. */
typedef struct throughput {
    double seconds;
    double spread; /* the standard deviation between processes, as a fraction */
    double bytes_per_second;
    double items_per_second; /* only where the family is not judged by bandwidth alone */
    double share;            /* of the ceiling */
    size_t dropped;
    bool above_ceiling;
    bool cliff; /* large enough to approach the ceiling, and far below it */
    bool control_moved;
} throughput;

throughput throughput_of(const json_t *header, const json_t *result);

/* The warnings, parted by commas; for the caller to free. Empty if there are none. */
char *throughput_warnings(const throughput *rates);

#endif
