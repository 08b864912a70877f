#include "reports/record/throughput.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/result.h"
#include "reports/record/timings.h"
#include "reports/render/figures.h"

#include <math.h>
#include <stdlib.h>

/* A call that would take less than this at the ceiling is mostly latency, and is no cliff. */
static const double least_cliff_seconds = 10e-6;
static const double cliff_share = 0.25;

static double positive_or_nan(double value) {
    return value > 0 ? value : NAN;
}

throughput throughput_of(const json_t *header, const json_t *result) {
    const json_t *timing = json_object_get(result, "timing");
    const json_t *rounds = json_object_get(timing, "rounds");
    const char *name = result_case_name(result);
    bool counts_items = !text_starts_with(name, "reduce/") && !text_starts_with(name, "argmax/");
    bool contends = text_starts_with(name, "atomics/");
    double bytes = positive_or_nan(field_number(timing, "bytes"));
    double items = counts_items ? positive_or_nan(field_number(timing, "items")) : NAN;
    double ceiling = positive_or_nan(field_number(timing, "ceiling"));
    timings timed = timings_of_result(header, result);
    throughput rates = {.seconds = result_seconds(result)};
    rates.spread = sqrt(moments_variance(timings_quiet_sample(&timed, NAN).times));
    rates.bytes_per_second = bytes / rates.seconds;
    rates.items_per_second = items / rates.seconds;
    rates.share = rates.bytes_per_second / ceiling;
    rates.above_ceiling = rates.share > 1;
    rates.cliff = !contends && bytes / ceiling >= least_cliff_seconds && rates.share < cliff_share;
    rates.control_moved = timings_quiet_sample(&timed, timings_quietest(&timed)).set_aside > 0;
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        rates.dropped += (size_t)field_integer(json_array_get(rounds, i), "dropped");
    }
    timings_free(&timed);
    return rates;
}

char *throughput_warnings(const throughput *rates) {
    text built = {0};
    text_add(&built, "%s%s%s", rates->above_ceiling ? ", above the ceiling" : "",
             rates->cliff ? ", cliff below the ceiling" : "",
             rates->control_moved ? ", control moved" : "");
    if (rates->dropped > 0) {
        text_add(&built, ", %zu throttled sample%s dropped", rates->dropped,
                 plural(rates->dropped));
    }
    char *warnings = text_copy(built.length > 0 ? built.data + 2 : "");
    free(built.data);
    return warnings;
}
