#include "reports/record/timings.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "reports/record/result.h"

#include <math.h>
#include <stdlib.h>

/* A competing process about doubles the control. Clocks and sibling threads move it far more on a
 * CPU than anything does on a quiet GPU. */
static const double tenant_on_gpu = 1.15;
static const double tenant_on_host = 1.5;
static const double quiet_noise = 0.02;

timings timings_of_result(const json_t *header, const json_t *result) {
    const json_t *timing = json_object_get(result, "timing");
    const json_t *rounds = json_object_get(timing, "rounds");
    timings timed = {.on_host =
                         text_equal(field_text(record_target_of(header, result), "memory"), "host"),
                     .warm = text_equal(field_text(timing, "cache"), "warm"),
                     .held = field_flag(timing, "held")};
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        const json_t *round = json_array_get(rounds, i);
        timings_add(&timed, (process_time){round_seconds(round), field_number(round, "control")});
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
