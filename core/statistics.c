#include "core/statistics.h"

#include <math.h>
#include <stdlib.h>

void moments_add(moments *sample, double value) {
    double deviation = value - sample->mean;
    sample->count++;
    sample->mean += deviation / (double)sample->count;
    sample->squares += deviation * (value - sample->mean);
}

double moments_variance(moments sample) {
    return sample.count < 2 ? NAN : sample.squares / (double)(sample.count - 1);
}

estimate estimate_mean(moments sample) {
    return (estimate){.value = sample.count > 0 ? sample.mean : NAN,
                      .error = sqrt(moments_variance(sample) / (double)sample.count),
                      .freedom = (double)sample.count - 1};
}

estimate estimate_difference(moments before, moments after) {
    estimate first = estimate_mean(before);
    estimate second = estimate_mean(after);
    estimate found = {.value = second.value - first.value,
                      .freedom = first.freedom + second.freedom};
    if (before.count < 2 || after.count < 2) {
        double variance = moments_variance(before.count < 2 ? after : before);
        found.error = sqrt(variance * (1 / (double)before.count + 1 / (double)after.count));
        return found;
    }
    found.error = hypot(first.error, second.error);
    if (found.error > 0) {
        found.freedom = 1 / (pow(first.error / found.error, 4) / first.freedom +
                             pow(second.error / found.error, 4) / second.freedom);
    }
    return found;
}

double estimate_margin(estimate found, double risk) {
    return isnan(found.error) ? NAN : found.error * student_critical(risk / 2, found.freedom);
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. It
 * converges quickly, and no denominator vanishes, for x < (a + 1) / (a + b + 2). */
static double beta_fraction(double a, double b, double x) {
    double value = 1;
    double upper = 1;
    double lower = 0;
    for (int step = 1; step < 2000; step++) {
        double m = floor(step / 2.0);
        double factor = step % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
        double term = factor * x / ((a + step - 1) * (a + step));
        lower = 1 / (1 + term * lower);
        upper = 1 + term / upper;
        value *= upper * lower;
        if (fabs(upper * lower - 1) < 1e-15) {
            break;
        }
    }
    return 1 / value;
}

/* The logarithm of t times the density at t. */
static double log_scaled_density(double t, double freedom) {
    return lgamma((freedom + 1) / 2) - lgamma(freedom / 2) - log(freedom * M_PI) / 2 -
           (freedom + 1) / 2 * log1p(t * t / freedom) + log(t);
}

/* In logarithms, since the search below may pass through tails too thin for a double. */
static double log_tail(double t, double freedom, double log_scaled) {
    double x = freedom / (freedom + t * t);
    if (x < (freedom + 2) / (freedom + 5)) {
        return log_scaled + log(beta_fraction(freedom / 2, 0.5, x) / freedom);
    }
    return log(0.5 - exp(log_scaled) * beta_fraction(0.5, freedom / 2, 1 - x));
}

/* Newton's method on log tail against log t, which is concave, so it overshoots at most once. */
double student_critical(double tail, double freedom) {
    double t = 3;
    for (int round = 0; round < 100; round++) {
        double log_scaled = log_scaled_density(t, freedom);
        double reached = log_tail(t, freedom, log_scaled);
        double step = (reached - log(tail)) * exp(reached - log_scaled);
        t *= exp(step);
        if (fabs(step) < 1e-8) {
            break;
        }
    }
    return t;
}

static int ascending(const void *left, const void *right) {
    double first = *(const double *)left;
    double second = *(const double *)right;
    return (first > second) - (first < second);
}

double median_in_place(double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    qsort(values, count, sizeof *values, ascending);
    return count % 2 == 1 ? values[count / 2] : values[count / 2 - 1] / 2 + values[count / 2] / 2;
}
