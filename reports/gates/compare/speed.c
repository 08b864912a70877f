#include "reports/gates/compare/speed.h"

#include "core/number.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double own_risk = 0.01;

/* What two sides say once the disturbed processes are left out, in log seconds. */
typedef struct evidence {
    quiet_sample old;
    quiet_sample new;
    estimate difference;
    double control_shift;
    bool stands;
} evidence;

static moments paired_differences(const timings *old, const timings *new, double quiet) {
    moments differences = {0};
    for (size_t i = 0; i < old->count; i++) {
        process_time before = old->processes[i];
        process_time after = new->processes[i];
        if (!control_moved(fmax(before.control, after.control), quiet, old->on_host)) {
            moments_add(&differences, log(after.seconds / before.seconds));
        }
    }
    return differences;
}

static evidence weigh(const timings *old, const timings *new, const speed_rules *rules) {
    double old_quiet = timings_quietest(old);
    double new_quiet = timings_quietest(new);
    /* A tenant may stay for the whole of one run, where only the other run can show it. */
    if (!rules->other_machine) {
        old_quiet = new_quiet = fmin(old_quiet, new_quiet);
    }
    evidence found = {.old = timings_quiet_sample(old, old_quiet),
                      .new = timings_quiet_sample(new, new_quiet)};
    found.stands = quiet_sample_stands(&found.old) && quiet_sample_stands(&found.new);
    found.difference = estimate_difference(found.old.times, found.new.times);
    if (rules->other_machine) {
        return found;
    }
    found.control_shift = estimate_difference(found.old.controls, found.new.controls).value;
    if (rules->paired && old->count == new->count) {
        moments differences = paired_differences(old, new, old_quiet);
        found.difference = estimate_mean(differences);
        found.stands = 2 * differences.count > old->count;
    }
    return found;
}

static const char *obstacle(const timings *old, const timings *new, const evidence *found) {
    if (!timings_exist(old) || !timings_exist(new)) {
        return "timed on one side only";
    }
    if (old->warm != new->warm) {
        return "one side had a cold cache, the other a warm one";
    }
    if (!found->stands) {
        return "the control moved: the device was shared";
    }
    return isnan(found->difference.error) ? "one repetition gives no interval" : NULL;
}

static bool passes(double size, double margin, double threshold) {
    return size > margin && size > log1p(threshold);
}

/* Why a change that the times show might not be the target's doing, or NULL. */
static const char *doubt(const timings *old, const timings *new, const evidence *found,
                         double margin, double threshold) {
    double change = found->difference.value;
    if (!passes(fabs(change) - control_explains(found->control_shift, change), margin, threshold)) {
        return "the control moved with it";
    }
    bool comparable = old->held == new->held || old->on_host != new->on_host;
    return comparable ? NULL : "only one side's time includes the launch";
}

/* A gate passes only if every case rules the slowdown out, so that takes no correction for their
 * number: a case's own interval will do, unless it shows a slowdown itself. */
static bool rules_out_slowdown(estimate difference, double margin, double threshold) {
    double limit = log1p(fmax(SPEED_MARGIN, threshold));
    if (difference.value + margin < limit) {
        return true;
    }
    double own = estimate_margin(difference, own_risk);
    return difference.value + own < limit && !passes(difference.value, own, threshold);
}

static speed_change describe(const evidence *found, double margin) {
    double change = found->difference.value;
    return (speed_change){.old_seconds = exp(estimate_mean(found->old.times).value),
                          .new_seconds = exp(estimate_mean(found->new.times).value),
                          .change = expm1(change),
                          .low = expm1(change - margin),
                          .high = expm1(change + margin)};
}

speed_change speed_judge(const timings *old, const timings *new, const speed_rules *rules) {
    evidence found = weigh(old, new, rules);
    const char *remark = obstacle(old, new, &found);
    if (remark != NULL) {
        evidence apart = {.old = timings_own_sample(old), .new = timings_own_sample(new)};
        apart.difference = estimate_difference(apart.old.times, apart.new.times);
        speed_change judged = describe(&apart, NAN);
        judged.verdict = SPEED_INCONCLUSIVE;
        judged.remark = remark;
        return judged;
    }
    double margin = estimate_margin(found.difference, SPEED_RISK / fmax((double)rules->cases, 1));
    speed_change judged = describe(&found, margin);
    if (passes(fabs(found.difference.value), margin, rules->threshold)) {
        judged.verdict = judged.change > 0 ? SPEED_SLOWER : SPEED_FASTER;
        judged.remark = doubt(old, new, &found, margin, rules->threshold);
    } else if (!rules_out_slowdown(found.difference, margin, rules->threshold)) {
        judged.remark = "too noisy to rule out a slowdown";
    }
    if (judged.remark != NULL) {
        judged.verdict = SPEED_INCONCLUSIVE;
    } else if (found.old.set_aside + found.new.set_aside > 0) {
        judged.remark = "without the rounds in which the control moved";
    } else if (judged.verdict == SPEED_SAME &&
               judged.high >= fmax(SPEED_MARGIN, rules->threshold)) {
        judged.remark = "its own 99% interval rules out a slowdown";
    }
    return judged;
}

bool speed_parse_threshold(const char *source, double *fraction, problem *why) {
    int digits = (int)strlen(source) - (text_ends_with(source, "%") ? 1 : 0);
    char *number = text_format("%.*s", digits, source);
    double percent = NAN;
    bool valid = number_parse_real(number, &percent, why) && isfinite(percent) && percent >= 0;
    free(number);
    *fraction = percent / 100;
    return valid ||
           problem_set(why, "--threshold takes a percentage, such as 2%%, not '%s'", source);
}
