#include "runner/worker/stopping.h"

#include "core/median.h"

#include <math.h>
#include <string.h>

enum { FEWEST_WHEN_SLOW = 3, FEWEST_TO_JUDGE_NOISE = 20 };
static const double wanted_precision = 0.001;
static const double time_budget = 0.1;
/* A clock that is throttled may recover, which is worth a longer wait. */
static const double throttled_budget = 2;

/* The standard error of the median, relative to it, estimated from the median absolute deviation.
 */
static double relative_noise(const double *samples, size_t count) {
    double sorted[SAMPLES_MAX];
    memcpy(sorted, samples, count * sizeof *samples);
    double middle = median_in_place(sorted, count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = fabs(sorted[i] - middle);
    }
    double deviation = 1.4826 * median_in_place(sorted, count);
    return 1.2533 * deviation / sqrt((double)count) / middle;
}

bool stopping_rule_is_met(const double *samples, size_t kept, size_t taken, double spent) {
    if (kept + BATCH_MAX > SAMPLES_MAX) {
        return true;
    }
    if (kept < FEWEST_WHEN_SLOW) {
        return taken >= FEWEST_WHEN_SLOW && spent > throttled_budget;
    }
    return spent > time_budget ||
           (kept >= FEWEST_TO_JUDGE_NOISE && relative_noise(samples, kept) < wanted_precision);
}

int stopping_batch_size(double sample_cost) {
    return (int)fmax(1, fmin(BATCH_MAX, time_budget / 2 / sample_cost));
}
