/* Numbers as people read them. Each is empty for a NaN. */
#ifndef REPORTS_RENDER_FIGURES_H
#define REPORTS_RENDER_FIGURES_H

#include "core/result.h"

/* Returned by value, so that several fit in one call of printf. */
typedef struct figure {
    char text[32];
} figure;

/* At least three significant digits, and an exponent only at the extremes. */
figure figure_plain(double value);

figure figure_seconds(double seconds);  /* 12.6 us */
figure figure_percent(double fraction); /* 87% */
figure figure_change(double fraction);  /* +3.1% */
figure figure_ratio(double ratio);      /* 1.25x */

/* 1.25 G/s, or 612 TFLOP/s */
figure figure_rate(double per_second, timing_rate rate);

/* PASS, FAIL or UNDECIDED. */
const char *figure_outcome(outcome code);

#endif
