#include "reports/gates/history/levels.h"

#include "core/median.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_DIFFERENCES = 3 };

/* Of a normal distribution: its standard deviation over its median absolute deviation. */
static const double deviations_per_mad = 1.4826;
static const double outlier_deviations = 3;

/* Neighbouring differences share a value, so each is worth less than a degree of freedom. */
static const double freedom_per_difference = 2.0 / 3;

/* How far each difference between neighbours lies from their median, in ascending order. */
static double *jumps_of(const double *values, size_t differences, double *typical) {
    double *jumps = memory_array(differences, sizeof *jumps);
    for (size_t i = 0; i < differences; i++) {
        jumps[i] = values[i + 1] - values[i];
    }
    double drift = median_in_place(jumps, differences);
    for (size_t i = 0; i < differences; i++) {
        jumps[i] = fabs(jumps[i] - drift);
    }
    *typical = deviations_per_mad * median_in_place(jumps, differences);
    return jumps;
}

estimate levels_noise(const double *values, size_t count, estimate within) {
    if (count <= LEAST_DIFFERENCES) {
        return within;
    }
    double typical = 0;
    double *jumps = jumps_of(values, count - 1, &typical);
    double limit = outlier_deviations * fmax(typical, M_SQRT2 * within.error);
    double squares = 0;
    size_t kept = 0;
    for (; kept < count - 1 && jumps[kept] <= limit; kept++) {
        squares += jumps[kept] * jumps[kept];
    }
    free(jumps);
    double free_differences = fmax((double)kept - 1, 1);
    return (estimate){.error = fmax(sqrt(squares / free_differences / 2), within.error),
                      .freedom =
                          fmax(freedom_per_difference * free_differences + within.freedom, 1)};
}

/* Optimal partitioning: the best split of each prefix follows from those of the shorter ones. */
void levels_split(const double *values, size_t count, double penalty, size_t *starts) {
    double *least = memory_array(count + 1, sizeof *least);
    for (size_t last = 0; last < count; last++) {
        moments stretch = {0};
        least[last + 1] = INFINITY;
        starts[last] = 0;
        for (size_t first = last + 1; first-- > 0 && stretch.squares < least[last + 1];) {
            moments_add(&stretch, values[first]);
            double cost = least[first] + stretch.squares + penalty;
            if (cost <= least[last + 1]) {
                least[last + 1] = cost;
                starts[last] = first;
            }
        }
    }
    for (size_t end = count; end > 0; end = starts[end - 1]) {
        for (size_t i = starts[end - 1]; i < end; i++) {
            starts[i] = starts[end - 1];
        }
    }
    free(least);
}
