#include "suites/engines/accuracy/tally.h"

#include "core/memory.h"
#include "suites/engines/accuracy/points.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static int histogram_bin(double error) {
    static const double tops[ULP_HISTOGRAM_BINS - 1] = {0.5, 1, 2, 4, 10, 100, 1e4, 1e6};
    int bin = 0;
    while (bin < (int)COUNT_OF(tops) && error > tops[bin]) {
        bin++;
    }
    return bin;
}

static int map_band(double value) {
    static const double edges[] = {0x1p-60, 0x1p-12, 0.5, 1, 2, 0x1p6, 0x1p60};
    int band = 0;
    while (band < (int)COUNT_OF(edges) && fabs(value) >= edges[band]) {
        band++;
    }
    return signbit(value) ? ERROR_MAP_SIDE / 2 - 1 - band : ERROR_MAP_SIDE / 2 + band;
}

static void join(point_group *group, point_group one) {
    one.count += group->count;
    if (group->count == 0 || one.error > group->error) {
        *group = one;
    }
    group->count = one.count;
}

void point_tally_add(point_tally *tally, const point *at, const truth *want, const point *got,
                     const judgement *judged) {
    if (!judged->counts) {
        tally->left_out++;
        return;
    }
    point_group one = {1, judgement_error(judged), *at, *got, truth_rounded(want)};
    join(&tally->all, one);
    tally->norm_error = fmax(tally->norm_error, judged->norm_error);
    tally->histogram[histogram_bin(one.error)]++;
    if (!isnan(at->part[0]) && !isnan(at->part[1])) {
        int cell = map_band(at->part[1]) * ERROR_MAP_SIDE + map_band(at->part[0]);
        tally->map[cell] = fmax(tally->map[cell], one.error);
        tally->mapped[cell] = true;
    }
    for (int part = 0; part < RESULT_PARTS_MAX; part++) {
        if (judged->failure[part] != POINT_HELD) {
            one.count = part == 0 || judged->failure[part] != judged->failure[0];
            one.error = judged->error[part];
            join(&tally->failed[judged->failure[part]], one);
        }
    }
}

static void report_failure(const point_tally *tally, point_failure failure, const point_rule *rule,
                           verdict *judged) {
    static const char *const symptoms[POINT_FAILURE_COUNT] = {
        [POINT_SPURIOUS_OVERFLOW] = "an infinity where the result is finite",
        [POINT_WRONG_SPECIAL_VALUE] = "a wrong result at or for an infinity or NaN",
        [POINT_WRONG_ZERO_SIGN] = "a zero of the wrong sign",
        [POINT_FLUSHED_SUBNORMAL] = "a subnormal input or result taken as zero",
        [POINT_WRONG_FLAG] = "the wrong answer",
        [POINT_UNWRITTEN] = "no result written",
    };
    const point_group *group = &tally->failed[failure];
    char *input = operands_format(rule->function->inputs, rule->type, &group->at);
    char *got = operands_format(rule->function->results, rule->type, &group->got);
    char *want = operands_format(rule->function->results, rule->type, &group->want);
    bool has_size = failure == POINT_INACCURATE || failure == POINT_FLUSHED_SUBNORMAL;
    finding found = {.kind = point_failure_name(failure),
                     .input = input,
                     .got = got,
                     .want = want,
                     .unit = has_size ? "ulp" : NULL,
                     .error = group->error,
                     .share = (double)group->count / (double)tally->all.count};
    if (failure == POINT_INACCURATE) {
        char *limit = point_rule_limit_text(rule);
        verdict_fail(judged, &found,
                     "off by up to %.4g %s; %" PRId64 " of %" PRId64
                     " points are over the limit of %s",
                     group->error, rule->normwise ? "ULP of the larger part" : "ULP", group->count,
                     tally->all.count, limit);
        free(limit);
    } else {
        verdict_fail(judged, &found, "%s, at %" PRId64 " of %" PRId64 " points", symptoms[failure],
                     group->count, tally->all.count);
    }
    free(input);
    free(got);
    free(want);
}

void point_tally_report(const point_tally *tally, const point_rule *rule, verdict *judged) {
    if (tally->all.count == 0) {
        verdict_skip(judged, "neither a standard nor a promise says what %s gives at these points",
                     rule->function->name);
        return;
    }
    verdict_compared(judged, tally->all.count);
    double tenths[COUNT_OF(tally->map)];
    for (size_t cell = 0; cell < COUNT_OF(tenths); cell++) {
        tenths[cell] = tally->mapped[cell] ? fmin(ceil(10 * tally->map[cell]), 1e9) : -1;
    }
    verdict_metric(judged, "ulp", tally->all.error);
    if (!tally->worst_only) {
        verdict_series(judged, "ulp_histogram", tally->histogram, ULP_HISTOGRAM_BINS);
    }
    if (rule->type->kind == KIND_COMPLEX) {
        verdict_metric(judged, "ulp_norm", tally->norm_error);
        verdict_series(judged, "error_map", tenths, COUNT_OF(tenths));
    }
    if (tally->left_out > 0) {
        verdict_metric(judged, "points_left_out", (double)tally->left_out);
    }
    char *input = operands_format(rule->function->inputs, rule->type, &tally->all.at);
    verdict_note(judged, "worst_input", "%s", input);
    free(input);
    for (point_failure failure = POINT_HELD + 1; failure < POINT_FAILURE_COUNT; failure++) {
        if (tally->failed[failure].count > 0) {
            report_failure(tally, failure, rule, judged);
        }
    }
}
