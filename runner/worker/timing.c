#include "runner/worker/timing.h"

#include "core/clock.h"
#include "runner/worker/benchmark_shim.h"
#include "runner/worker/stopping.h"

#include <math.h>

static const double warm_up_seconds = 0.01;
static const double hold_limit = 0.05;

typedef struct sampler {
    worker_trial *live;
    const ceiling *scale;
    bool warm_cache;
    bool own_stream;
    bool held;
    int expired_holds; /* in a row */
    bool usable[BATCH_MAX];
    int in_batch;
    double samples[SAMPLES_MAX];
    size_t kept;
    size_t taken;
} sampler;

static bool restore_cells(worker_trial *live) {
    for (int i = 0; i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        if (tensor->role == TENSOR_CELLS &&
            !live->place->copy(live->place, tensor->memory.storage, tensor->start.storage,
                               tensor->memory.size)) {
            return false;
        }
    }
    return true;
}

/* An unheld stream still gets a hold that expires at once, since that reads the clock's speed, and
 * is then drained, so that all of the launch cost is in every sample. */
static bool open_interval(const sampler *timer) {
    device *place = timer->live->place;
    return restore_cells(timer->live) && place->wait(place) &&
           place->hold(place, timer->held ? hold_limit : 0) &&
           (timer->warm_cache || ceiling_flush(timer->scale, place)) &&
           (timer->held || place->wait(place)) && place->start(place);
}

static bool measure_once(sampler *timer, device_interval *measured) {
    worker_trial *live = timer->live;
    device *place = live->place;
    if (!trial_prepare(live) || !trial_accept_device(live, open_interval(timer))) {
        return false;
    }
    assay_status status = plugin_call(live->target, live->target->table.run, &live->call);
    bool closed = (!timer->own_stream || place->wait(place)) && place->stop(place);
    place->let_go(place);
    if (!trial_accept_device(live, closed && place->elapsed(place, measured)) ||
        !trial_accept_status(live, status, "run")) {
        return false;
    }
    measured->hold_expired = measured->hold_expired && timer->held;
    timer->expired_holds = measured->hold_expired ? timer->expired_holds + 1 : 0;
    return true;
}

/* Gives the wall time of one sample. A target that outlasts the hold twice running synchronises
 * without having said so, and is not held again. */
static bool warm_up(sampler *timer, double *sample_cost) {
    double began = clock_seconds();
    device_interval measured = {0};
    do {
        double before = clock_seconds();
        if (!measure_once(timer, &measured)) {
            return false;
        }
        *sample_cost = clock_seconds() - before;
        timer->held = timer->held && timer->expired_holds < 2;
    } while (clock_seconds() - began < warm_up_seconds || measured.hold_expired);
    return true;
}

static bool take_sample(void *context, double *seconds) {
    sampler *timer = context;
    device_interval measured = {0};
    if (!measure_once(timer, &measured)) {
        return false;
    }
    timer->usable[timer->in_batch++] = !measured.throttled && !measured.hold_expired;
    *seconds = measured.seconds;
    return true;
}

static bool collect_samples(sampler *timer, int batch_size) {
    double began = clock_seconds();
    while (
        !stopping_rule_is_met(timer->samples, timer->kept, timer->taken, clock_seconds() - began)) {
        double seconds[BATCH_MAX];
        timer->in_batch = 0;
        if (!benchmark_run_batch(take_sample, timer, batch_size, seconds)) {
            return verdict_status(timer->live->face.verdict) == RESULT_PASS &&
                   verdict_error(timer->live->face.verdict, "Google Benchmark ran no batch");
        }
        for (int i = 0; i < batch_size; i++) {
            if (timer->usable[i]) {
                timer->samples[timer->kept++] = seconds[i];
            }
        }
        timer->taken += (size_t)batch_size;
    }
    return timer->kept > 0 ||
           verdict_error(timer->live->face.verdict,
                         "all %zu samples were taken at a throttled clock or a stalled launch",
                         timer->taken);
}

static void record_timing(sampler *timer, double control) {
    for (size_t i = 0; i < timer->kept; i++) {
        /* No clock here resolves a tenth of a nanosecond, and the record is shorter without. */
        timer->samples[i] = rint(timer->samples[i] * 1e10) / 1e10;
    }
    const trial *run = &timer->live->face;
    case_result *result = &run->verdict->result;
    result->timing = (case_timing){.bytes = run->bytes_moved,
                                   .items = run->items,
                                   .rate = run->rate,
                                   .compute_bound = run->compute_bound,
                                   .warm = timer->warm_cache,
                                   .held = timer->held,
                                   .ceiling = ceiling_rate(timer->scale),
                                   .copy_ceiling = timer->scale->rates[TRAFFIC_COPY]};
    result_add_round(
        result, &(timed_round){timer->samples, timer->kept, timer->taken - timer->kept, control});
}

void timing_measure(worker_trial *live, ceiling *scale, bool warm_cache) {
    trial *run = &live->face;
    device *place = live->place;
    if (live->calls == 0) {
        verdict_skip(run->verdict, "the case ends in no call that could be timed");
        return;
    }
    if (!ceiling_prepare(scale, place)) {
        verdict_error(run->verdict, "cannot measure the device's ceiling: %s", place->error);
        return;
    }
    bool own_stream = trial_promised(run, "stream", "own");
    sampler timer = {
        .live = live,
        .scale = scale,
        .warm_cache = warm_cache,
        .own_stream = own_stream,
        .held = run->on_gpu && !own_stream && !trial_promised(run, "synchronises", "yes"),
    };
    double before = 0;
    double after = 0;
    double sample_cost = 0;
    bool measured = trial_accept_device(live, ceiling_control(scale, place, &before)) &&
                    warm_up(&timer, &sample_cost) &&
                    collect_samples(&timer, stopping_batch_size(sample_cost)) &&
                    trial_accept_device(live, ceiling_control(scale, place, &after));
    plugin_reclaim_threads();
    if (measured) {
        record_timing(&timer, fmax(before, after));
    }
}
