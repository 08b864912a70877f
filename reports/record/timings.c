#include "reports/record/timings.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/statistics.h"
#include "core/text.h"
#include "reports/record/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A competing process about doubles the control. Clocks and sibling threads move it far more on a
 * CPU than anything does on a quiet GPU. */
static const double tenant_on_gpu = 1.15;
static const double tenant_on_host = 1.5;
static const double quiet_noise = 0.02;

/* A call that would take less than this at the ceiling is mostly latency, and is no cliff. */
static const double least_cliff_seconds = 10e-6;
static const double cliff_share = 0.25;

double round_seconds(const timed_round *round) {
    double *sorted = memory_array(round->count, sizeof *sorted);
    memcpy(sorted, round->samples, round->count * sizeof *sorted);
    double middle = median_in_place(sorted, round->count);
    free(sorted);
    return middle;
}

timings timings_of_result(const json_t *header, const case_result *result) {
    const case_timing *timing = &result->timing;
    timings timed = {.on_host =
                         text_equal(field_text(record_target_of(header, result), "memory"), "host"),
                     .warm = timing->warm,
                     .held = timing->held};
    for (size_t i = 0; result_is_timed(result) && i < timing->round_count; i++) {
        timings_add(&timed,
                    (process_time){round_seconds(&timing->rounds[i]), timing->rounds[i].control});
    }
    return timed;
}

void timings_add(timings *timed, process_time process) {
    if (!(process.control > 0 && isfinite(process.control))) {
        process.control = NAN;
    }
    timed->processes = memory_grow(timed->processes, timed->count, sizeof process);
    timed->processes[timed->count++] = process;
}

bool timings_exist(const timings *timed) {
    return timed->count > 0 || timed->aggregate.count > 0;
}

void timings_free(timings *timed) {
    free(timed->processes);
    *timed = (timings){0};
}

double timings_quietest(const timings *timed) {
    double quietest = NAN;
    for (size_t i = 0; i < timed->count; i++) {
        quietest = fmin(quietest, timed->processes[i].control);
    }
    return quietest;
}

bool control_moved(double control, double quiet, bool on_host) {
    return control > quiet * (on_host ? tenant_on_host : tenant_on_gpu);
}

double control_explains(double shift, double change) {
    return fabs(shift) > quiet_noise && shift * change > 0 ? fabs(shift) : 0;
}

quiet_sample timings_quiet_sample(const timings *timed, double quiet) {
    quiet_sample sample = {.times = timed->count == 0 ? timed->aggregate : (moments){0}};
    for (size_t i = 0; i < timed->count; i++) {
        process_time process = timed->processes[i];
        if (control_moved(process.control, quiet, timed->on_host)) {
            sample.set_aside++;
            continue;
        }
        moments_add(&sample.times, log(process.seconds));
        if (!isnan(process.control)) {
            moments_add(&sample.controls, log(process.control));
        }
    }
    return sample;
}

bool quiet_sample_stands(const quiet_sample *sample) {
    return sample->times.count > sample->set_aside;
}

quiet_sample timings_own_sample(const timings *timed) {
    return timings_quiet_sample(timed, timings_quietest(timed));
}

throughput throughput_of(const json_t *header, const case_result *result) {
    const case_timing *timing = &result->timing;
    double bytes = timing->bytes > 0 ? timing->bytes : NAN;
    double items = timing->items > 0 && timing->rate != RATE_BYTES ? timing->items : NAN;
    double ceiling = timing->ceiling > 0 ? timing->ceiling : NAN;
    timings timed = timings_of_result(header, result);
    quiet_sample sample = timings_own_sample(&timed);
    timings_free(&timed);
    double seconds = exp(estimate_mean(sample.times).value);
    throughput rates = {.seconds = seconds,
                        .spread = sqrt(moments_variance(sample.times)),
                        .bytes_per_second = bytes / seconds,
                        .items_per_second = items / seconds,
                        .share = bytes / seconds / ceiling};
    bool cliff = !timing->compute_bound && bytes / ceiling >= least_cliff_seconds &&
                 rates.share < cliff_share;
    size_t dropped = 0;
    for (size_t i = 0; i < timing->round_count; i++) {
        dropped += timing->rounds[i].dropped;
    }
    text said = {0};
    text_add(&said, "%s%s%s%s", rates.share > 1 ? ", above the ceiling" : "",
             cliff ? ", cliff below the ceiling" : "",
             sample.set_aside > 0 ? ", control moved" : "",
             field_text(result->notes, NOTE_BITS_VARY) != NULL ? ", bits vary" : "");
    text_add(&said, dropped > 0 ? ", %zu throttled sample%s dropped" : "", dropped,
             plural(dropped));
    snprintf(rates.warnings, sizeof rates.warnings, "%s", said.length > 0 ? said.data + 2 : "");
    free(said.data);
    return rates;
}
