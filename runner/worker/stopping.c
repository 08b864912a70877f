#include "runner/worker/stopping.h"

#include "core/statistics.h"

#include <math.h>
#include <string.h>

enum { FEWEST_WHEN_SLOW = 3, FEWEST_TO_JUDGE_NOISE = 20 };
static const double wanted_precision = 0.001;
static const double time_budget = 0.1;
/* A clock that is throttled may recover, which is worth a longer wait. */
static const double throttled_budget = 2;

/* Fewer samples than FEWEST_WHEN_SLOW say nothing of their noise. */
static const double assumed_noise = 0.02;

/* The noise is estimated from the median absolute deviation. */
time_level stopping_level(const double *samples, size_t count) {
    double sorted[SAMPLES_MAX];
    memcpy(sorted, samples, count * sizeof *samples);
    double middle = median_in_place(sorted, count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = fabs(sorted[i] - middle);
    }
    double deviation = 1.4826 * median_in_place(sorted, count);
    double noise = 1.2533 * deviation / sqrt((double)count) / middle;
    return (time_level){middle, count < FEWEST_WHEN_SLOW ? assumed_noise : noise};
}

bool stopping_levels_differ(time_level earlier, time_level later, double share) {
    return fabs(log(earlier.median / later.median)) > share + 3 * hypot(earlier.noise, later.noise);
}

bool stopping_rule_is_met(const double *samples, size_t kept, size_t taken, double spent) {
    if (kept + BATCH_MAX > SAMPLES_MAX) {
        return true;
    }
    if (kept < FEWEST_WHEN_SLOW) {
        return taken >= FEWEST_WHEN_SLOW && spent > throttled_budget;
    }
    return spent > time_budget || (kept >= FEWEST_TO_JUDGE_NOISE &&
                                   stopping_level(samples, kept).noise < wanted_precision);
}

int stopping_batch_size(double sample_cost) {
    return (int)fmax(1, fmin(BATCH_MAX, time_budget / 2 / sample_cost));
}
