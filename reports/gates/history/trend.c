#include "reports/gates/history/trend.h"

#include "core/memory.h"
#include "core/statistics.h"
#include "core/text.h"
#include "reports/gates/compare/speed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The chance that a check finds a change of level in any series that has none. */
static const double risk = 0.01;

/* Processes cannot see noise that their whole run shares, so they count as no more than this. */
static const double most_freedom_within = 8;

/* Until there are enough runs to measure that noise, this much of it is assumed. */
static const double assumed_run_noise = 0.003;
enum { RUNS_THAT_SHOW_THEIR_NOISE = 8 };

/* Keeps rounding from splitting a series that has no noise. */
static const double least_noise = 1e-6;

/* A level that a few lucky runs could make is not one to be held to. */
enum { RUNS_OF_A_LASTING_LEVEL = 3 };

/* The runs whose control stayed quiet and that were timed as the latest was, in order, as log
 * times. */
typedef struct quiet_runs {
    const history_series *series;
    size_t *points; /* their indices in the series */
    double *values;
    size_t *starts; /* of each one's level */
    size_t count;
    size_t baseline;
    double resolution; /* the least difference between two runs' levels that is not noise */
    double threshold;
} quiet_runs;

typedef struct level {
    size_t first;
    moments times;
    moments controls;
} level;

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

/* The standard deviation from run to run, as the `error` of the result, in a way that steps, drift
 * and outliers hardly move. `within` is what the processes of a run say about the error of its
 * mean, which is the least that it can be. NaN if neither gives it. */
static estimate levels_noise(const double *values, size_t count, estimate within) {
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

/* Splits the values into the stretches that minimise the squared deviations from their means plus
 * `penalty` for each stretch. Sets starts[i] to where the stretch of values[i] starts. This is
 * optimal partitioning: the best split of each prefix follows from those of the shorter ones. */
static void levels_split(const double *values, size_t count, double penalty, size_t *starts) {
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

static void keep_quiet(quiet_runs *runs, size_t first, size_t end) {
    const history_point *points = runs->series->points;
    bool held = points[runs->series->count - 1].held;
    double quiet = NAN;
    for (size_t i = first; i < end; i++) {
        quiet = fmin(quiet, points[i].control);
    }
    for (size_t i = first; i < end; i++) {
        if (!points[i].disturbed && points[i].held == held &&
            !control_moved(points[i].control, quiet, runs->series->on_host)) {
            runs->points[runs->count] = i;
            runs->values[runs->count++] = points[i].times.mean;
        }
    }
}

static estimate noise_within(const quiet_runs *runs) {
    moments variances = {0};
    double freedom = 0;
    for (size_t i = 0; i < runs->count; i++) {
        estimate own = estimate_mean(runs->series->points[runs->points[i]].times);
        if (!isnan(own.error)) {
            moments_add(&variances, own.error * own.error);
            freedom += own.freedom;
        }
    }
    double assumed = runs->count < RUNS_THAT_SHOW_THEIR_NOISE ? assumed_run_noise : 0;
    return (estimate){.error = sqrt(estimate_mean(variances).value + assumed * assumed),
                      .freedom = fmin(freedom, most_freedom_within)};
}

static void find_levels(quiet_runs *runs, size_t series_count) {
    estimate noise = levels_noise(runs->values, runs->count, noise_within(runs));
    double tests = (double)series_count * fmax((double)runs->count - 1, 1);
    runs->resolution = estimate_margin(noise, risk / tests) + least_noise;
    /* With noise unknown, no split pays. */
    double penalty = isnan(runs->resolution) ? 1e9 : runs->resolution * runs->resolution;
    size_t baseline = runs->baseline;
    levels_split(runs->values, baseline, penalty, runs->starts);
    levels_split(runs->values + baseline, runs->count - baseline, penalty, runs->starts + baseline);
    for (size_t i = baseline; i < runs->count; i++) {
        runs->starts[i] += baseline;
    }
}

static level level_at(const quiet_runs *runs, size_t run) {
    level found = {.first = runs->starts[run]};
    for (size_t i = found.first; i < runs->count && runs->starts[i] == found.first; i++) {
        double control = runs->series->points[runs->points[i]].control;
        moments_add(&found.times, runs->values[i]);
        if (!isnan(control)) {
            moments_add(&found.controls, log(control));
        }
    }
    return found;
}

static trend_mark *marks_of(const quiet_runs *runs) {
    trend_mark *marks = memory_array(runs->series->count, sizeof *marks);
    for (size_t i = 0; i < runs->series->count; i++) {
        marks[i].level = NAN;
    }
    double current = NAN;
    for (size_t i = 0; i < runs->count; i++) {
        double previous = current;
        current = runs->starts[i] == i ? level_at(runs, i).times.mean : current;
        marks[runs->points[i]] =
            (trend_mark){exp(current), fabs(current - previous) > runs->threshold};
    }
    return marks;
}

/* The baseline's own level, or a better one that lasted: a gain once made is to be kept. */
static level best_level_before(const quiet_runs *runs, size_t end) {
    level best = level_at(runs, runs->baseline);
    for (size_t i = best.first + best.times.count; i < end;) {
        level next = level_at(runs, i);
        if (next.times.count >= RUNS_OF_A_LASTING_LEVEL && next.times.mean < best.times.mean) {
            best = next;
        }
        i += next.times.count;
    }
    return best;
}

static bool exceeds(const quiet_runs *runs, const level *low, const level *high, double discount) {
    double rise = high->times.mean - low->times.mean - discount;
    double weight = sqrt(1 / (double)low->times.count + 1 / (double)high->times.count);
    return rise > runs->threshold && rise > runs->resolution * weight;
}

/* In a drift: the run from which no two in a row were within the threshold again. */
static size_t crossing(const quiet_runs *runs, const level *best) {
    double limit = best->times.mean + runs->threshold;
    size_t run = runs->count - 1;
    size_t first = run;
    for (size_t misses = 0; run > best->first && misses < 2; run--) {
        misses = runs->values[run] > limit ? 0 : misses + 1;
        first = misses == 0 ? run : first;
    }
    return first;
}

/* How far a run rose from the one before it, beyond the mean rise of the others since `first`. */
static double jump_at(const quiet_runs *runs, size_t first, size_t run) {
    double jump = runs->values[run] - runs->values[run - 1];
    double others = runs->values[runs->count - 1] - runs->values[first] - jump;
    return jump - fmax(others / fmax((double)(runs->count - first) - 2, 1), 0);
}

/* It is a step if most of the rise to the first bad level came between two runs. */
static void name_slowdown(const quiet_runs *runs, const level *best, level bad, trend *found) {
    for (level earlier = level_at(runs, bad.first - 1);
         earlier.first > best->first && earlier.times.mean > best->times.mean + runs->threshold;
         earlier = level_at(runs, bad.first - 1)) {
        bad = earlier;
    }
    double jump = jump_at(runs, best->first, bad.first);
    bool sudden = jump > (bad.times.mean - best->times.mean) / 2 && jump > runs->threshold / 2;
    found->verdict = sudden ? TREND_STEP : TREND_DRIFT;
    found->first_bad = runs->points[sudden ? bad.first : crossing(runs, best)];
    found->settled = sudden ? found->settled : runs->points[runs->count - 1];
}

/* A slowdown that the noise hides joins the baseline's level and raises its mean, so this is the
 * lowest mean of that level's first runs, however many. NaN if the latest run is its only one. */
static double opening_level(const quiet_runs *runs) {
    moments first = {0};
    double lowest = NAN;
    for (size_t i = runs->baseline; i + 1 < runs->count && runs->starts[i] == runs->baseline; i++) {
        moments_add(&first, runs->values[i]);
        lowest = fmin(lowest, first.mean);
    }
    return lowest;
}

/* Times with and without the launch cannot show a slowdown, nor rule one out. */
static const char *doubt_about_launch(const quiet_runs *runs, const level *present,
                                      double *before) {
    const history_series *series = runs->series;
    bool held = series->points[series->count - 1].held;
    if (series->points[series->baseline].held == held) {
        return NULL;
    }
    moments others = {0};
    for (size_t i = series->baseline; i < series->count; i++) {
        if (series->points[i].held != held && !series->points[i].disturbed) {
            moments_add(&others, series->points[i].times.mean);
        }
    }
    double other = estimate_mean(others).value;
    if (runs->count - runs->baseline == 1 || present->times.mean - other > runs->threshold) {
        *before = exp(other);
        return "only one side's time includes the launch";
    }
    return NULL;
}

/* Where there is a doubt, it may set the seconds `before` to those that raise it. */
static const char *doubt_about_latest(const quiet_runs *runs, const level *present,
                                      double *before) {
    if (runs->points[runs->count - 1] != runs->series->count - 1) {
        return "the control moved in the latest run";
    }
    double latest = runs->values[runs->count - 1];
    double earlier = fmin(best_level_before(runs, present->first).times.mean, opening_level(runs));
    if (latest - earlier > fmax(log1p(SPEED_MARGIN), runs->threshold)) {
        *before = exp(earlier);
        return "the latest run is far slower, but the noise is too large or unknown";
    }
    return doubt_about_launch(runs, present, before);
}

static void judge(const quiet_runs *runs, trend *found) {
    level present = level_at(runs, runs->count - 1);
    level best = best_level_before(runs, present.first);
    level original = level_at(runs, runs->baseline);
    double shift = estimate_difference(best.controls, present.controls).value;
    found->before = exp(best.times.mean);
    found->now = exp(present.times.mean);
    found->settled = runs->points[present.first];
    if (exceeds(runs, &best, &present, control_explains(shift, 1))) {
        name_slowdown(runs, &best, present, found);
        return;
    }
    found->remark = exceeds(runs, &best, &present, 0)
                        ? "the control moved with it"
                        : doubt_about_latest(runs, &present, &found->before);
    if (found->remark != NULL) {
        found->verdict = TREND_INCONCLUSIVE;
        found->now = exp(runs->series->points[runs->series->count - 1].times.mean);
    } else if (exceeds(runs, &present, &original, 0)) {
        found->verdict = TREND_FASTER;
        found->before = exp(original.times.mean);
    } else {
        found->verdict = runs->series->count > 1 ? TREND_STEADY : TREND_NEW;
    }
}

/* What may be another part of the latest commit cannot pass the gate, but can still stop it. */
static bool is_absent(const history_series *series, const trend *found) {
    bool stops = trend_is_slower(found) || found->verdict == TREND_INCONCLUSIVE;
    return series->presence == PRESENCE_DROPPED ||
           (series->presence == PRESENCE_UNCERTAIN && !stops);
}

static trend trend_in_order(const history_series *series, double threshold, size_t series_count) {
    quiet_runs runs = {.series = series,
                       .points = memory_array(series->count, sizeof(size_t)),
                       .values = memory_array(series->count, sizeof(double)),
                       .starts = memory_array(series->count, sizeof(size_t)),
                       .threshold = log1p(threshold)};
    keep_quiet(&runs, 0, series->baseline);
    runs.baseline = runs.count;
    keep_quiet(&runs, series->baseline, series->count);
    find_levels(&runs, series_count);
    trend found = {
        .verdict = TREND_INCONCLUSIVE, .before = NAN, .now = NAN, .marks = marks_of(&runs)};
    if (runs.count > runs.baseline) {
        judge(&runs, &found);
    }
    found.alone = series->count == 1;
    bool lone_survivor = runs.count == runs.baseline + 1 && series->count > series->baseline + 1 &&
                         found.verdict != TREND_INCONCLUSIVE;
    if (runs.count == runs.baseline || lone_survivor) {
        found.verdict = TREND_INCONCLUSIVE;
        found.remark = lone_survivor ? "the control moved in every earlier run"
                                     : "the control moved in every run";
        found.alone = true;
        found.before = exp(series->points[series->baseline].times.mean);
        found.now = exp(series->points[series->count - 1].times.mean);
    }
    found.inexcusable =
        found.verdict == TREND_INCONCLUSIVE && found.now > SPEED_EXCUSABLE_RATIO * found.before;
    free(runs.points);
    free(runs.values);
    free(runs.starts);
    return found;
}

static int by_addition(const void *left, const void *right) {
    int64_t first = ((const history_point *)left)->run;
    int64_t second = ((const history_point *)right)->run;
    return (first > second) - (first < second);
}

/* A run that is dated before one added earlier is an old run, or a new one under a wrong clock.
 * Nothing tells which, so where that decides which run is the latest or the first, the series has
 * to hold in the order of adding too. */
static void doubt_dates(const history_series *series, double threshold, size_t series_count,
                        trend *found) {
    bool misplaced = false;
    for (size_t i = 0; i < series->count; i++) {
        misplaced = misplaced || series->points[i].run > series->points[series->count - 1].run ||
                    (!series->accepted && series->points[i].run < series->points[0].run);
    }
    if (!misplaced) {
        return;
    }
    history_series added = *series;
    added.points = memory_array(series->count, sizeof *added.points);
    memcpy(added.points, series->points, series->count * sizeof *added.points);
    qsort(added.points, added.count, sizeof *added.points, by_addition);
    added.baseline = 0;
    while (series->accepted &&
           added.points[added.baseline].run != series->points[series->baseline].run) {
        added.baseline++;
    }
    trend other = trend_in_order(&added, threshold, series_count);
    if (trend_is_slower(&other) || (other.verdict == TREND_INCONCLUSIVE && !found->inexcusable)) {
        found->verdict = TREND_INCONCLUSIVE;
        found->remark = other.remark != NULL ? other.remark
                                             : "slower in the order in which the runs were added, "
                                               "though not by their dates: check the clocks";
        found->inexcusable = other.inexcusable || trend_is_slower(&other);
        found->before = other.before;
        found->now = other.now;
    }
    free(other.marks);
    free(added.points);
}

trend trend_of(const history_series *series, double threshold, size_t series_count) {
    trend found = trend_in_order(series, threshold, series_count);
    if (!trend_is_slower(&found) && series->gap != NULL) {
        found.verdict = TREND_INCONCLUSIVE;
        found.remark = "the latest run could not time it";
        found.inexcusable = true;
        found.now = NAN;
    } else if (!trend_is_slower(&found)) {
        doubt_dates(series, threshold, series_count, &found);
    }
    if (is_absent(series, &found)) {
        found.verdict = TREND_ABSENT;
        found.remark = NULL;
        found.inexcusable = false;
    }
    return found;
}

bool trend_is_slower(const trend *found) {
    return found->verdict == TREND_STEP || found->verdict == TREND_DRIFT;
}

const char *trend_name(trend_verdict kind) {
    static const char *const names[TREND_VERDICT_COUNT] = {
        "step", "drift", "inconclusive", "faster", "steady", "new", "not in the latest run"};
    return names[kind];
}

review review_make(const history *past, double threshold) {
    review reviewed = {.past = past, .trends = memory_array(past->count, sizeof(trend))};
    for (size_t i = 0; i < past->count; i++) {
        reviewed.trends[i] = trend_of(&past->series[i], threshold, past->unfiltered);
        reviewed.counts[reviewed.trends[i].verdict]++;
        reviewed.compared +=
            past->series[i].presence == PRESENCE_LATEST && !reviewed.trends[i].alone;
        reviewed.inexcusable += reviewed.trends[i].inexcusable;
    }
    return reviewed;
}

void review_free(review *reviewed) {
    for (size_t i = 0; i < reviewed->past->count; i++) {
        free(reviewed->trends[i].marks);
    }
    free(reviewed->trends);
}

outcome review_outcome(const review *reviewed, bool allow_inconclusive) {
    if (reviewed->counts[TREND_STEP] + reviewed->counts[TREND_DRIFT] > 0) {
        return OUTCOME_FINDINGS;
    }
    bool undecided =
        allow_inconclusive ? reviewed->inexcusable > 0 : reviewed->counts[TREND_INCONCLUSIVE] > 0;
    return undecided || reviewed->compared == 0 ? OUTCOME_COULD_NOT : OUTCOME_HELD;
}

char *review_summary(const review *reviewed) {
    static const char *const phrases[TREND_VERDICT_COUNT] = {
        "slower by a step", "slower by drift", "inconclusive",         "faster",
        "steady",           "with one run",    "not in the latest run"};
    text summary = {0};
    for (trend_verdict kind = 0; kind < TREND_VERDICT_COUNT; kind++) {
        if (reviewed->counts[kind] > 0) {
            text_add(&summary, "%s%zu %s", summary.length > 0 ? ", " : "", reviewed->counts[kind],
                     phrases[kind]);
        }
    }
    if (reviewed->compared == 0) {
        text_add(&summary, "%snothing in the latest run has an earlier time to compare with",
                 summary.length > 0 ? "; " : "");
    }
    return text_take(&summary);
}
