/* Medians, means, differences of means and Student's intervals for them. */
#ifndef CORE_STATISTICS_H
#define CORE_STATISTICS_H

#include <stddef.h>

/* A sample's running summary. Start from {0}. */
typedef struct moments {
    size_t count;
    double mean;
    double squares; /* the sum of squared deviations from the mean */
} moments;

void moments_add(moments *sample, double value);

/* The unbiased variance; NaN for fewer than two values. */
double moments_variance(moments sample);

/* `error` is the standard error, NaN where the data say nothing about their spread. */
typedef struct estimate {
    double value;
    double error;
    double freedom;
} estimate;

estimate estimate_mean(moments sample);

/* The mean of `after` less that of `before`, by Welch's method. A sample of one value is taken to
 * have the other's variance. */
estimate estimate_difference(moments before, moments after);

/* Half the width of the two-sided interval that misses the truth with probability `risk`. NaN if
 * the estimate has no error. */
double estimate_margin(estimate found, double risk);

/* The value that Student's t exceeds with probability `tail`, which is at most 1/4. */
double student_critical(double tail, double freedom);

/* Sorts the values, none of which may be NaN. NaN if there are none. */
double median_in_place(double *values, size_t count);

#endif
