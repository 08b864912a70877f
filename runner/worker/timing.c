#include "runner/worker/timing.h"

#include "core/clock.h"
#include "core/fields.h"
#include "core/text.h"
#include "reference/draws.h"
#include "runner/device/nvml.h"
#include "runner/worker/benchmark_shim.h"
#include "runner/worker/decoy.h"
#include "runner/worker/stopping.h"

#include <math.h>

enum { STREAM_JUDGED_SAMPLES = 0x71ED, TOKEN_POISON = 4096 };

static const double hold_limit = 0.05;
static const double throttled_share = 0.75; /* of the usual clock */

/* Warm-up is watched in windows that double in length, up to `longest_window`. */
static const double first_window = 0.005;
static const double longest_window = 0.1;
static const double long_warm_up = 0.25;
static const double longest_warm_up = 2;
static const double settled_share = 0.01;
static const double slow_start_share = 0.1;

typedef struct sampler {
    worker_trial *live;
    stopwatch *watch;
    sample_judge *judge;
    void *context;
    bool own_stream;
    /* Poisoning and checking large outputs changes what a warm cache holds, so it is done seldom.
     */
    bool spares_cache;
    bool held;
    int expired_holds; /* in a row */
    bool judged_last;
    double judging_seconds;
    double sample_cost; /* the wall time of the latest */
    double best_clock;  /* these two are shares of the rated speed */
    double usual_clock;
    bool usable[BATCH_MAX];
    int in_batch;
    double samples[SAMPLES_MAX];
    size_t kept;
    size_t taken;
} sampler;

/* An unheld stream still gets a hold that expires at once, since that reads the clock's speed, and
 * is then drained, so that all of the launch cost is in every sample. */
static bool open_interval(const sampler *timer) {
    device *place = timer->live->place;
    bool warm = timer->watch->warm_cache;
    return place->wait(place) &&
           (warm || place->unpin_cache == NULL || place->unpin_cache(place)) &&
           place->hold(place, timer->held ? hold_limit : 0) &&
           (warm || ceiling_flush(&timer->watch->scale, place)) &&
           (timer->held || place->wait(place)) && place->start(place);
}

static bool time_run(sampler *timer, device_interval *measured) {
    worker_trial *live = timer->live;
    device *place = live->place;
    size_t poisoned = timer->spares_cache && !timer->judged_last ? TOKEN_POISON : SIZE_MAX;
    if (!trial_reset_outputs(live, poisoned) || !trial_prepare(live) ||
        !trial_accept_device(live, open_interval(timer))) {
        return false;
    }
    assay_status status = plugin_call(live->target, live->target->table.run, &live->call);
    bool closed = (!timer->own_stream || place->wait(place)) && place->stop(place);
    if (!trial_finish(live, status, timer->judged_last) ||
        !trial_accept_device(live, closed && place->elapsed(place, measured))) {
        return false;
    }
    timer->best_clock = fmax(timer->best_clock, measured->clock_share);
    measured->hold_expired = measured->hold_expired && timer->held;
    timer->expired_holds = measured->hold_expired ? timer->expired_holds + 1 : 0;
    return true;
}

/* No two calls in a row see the same inputs. A seeded third of them see the case's own, and are
 * judged; the others each see a new decoy, of which no result can have been kept. */
static bool measure_once(sampler *timer, bool may_judge, device_interval *measured) {
    worker_trial *live = timer->live;
    double began = clock_seconds();
    uint64_t number = (uint64_t)++live->calls;
    timer->judged_last = may_judge && !timer->judged_last &&
                         draws_at(live->face.seed, STREAM_JUDGED_SAMPLES, number).word[0] %
                                 (timer->spares_cache ? 8 : 2) ==
                             0;
    bool held = timer->judged_last ? time_run(timer, measured)
                                   : decoy_plant(live, number, false) &&
                                         time_run(timer, measured) && decoy_remove(live, number);
    double ended = clock_seconds();
    timer->sample_cost = ended - began;
    if (held && timer->judged_last) {
        plugin_reclaim_threads();
        held = timer->judge(timer->context);
        timer->judging_seconds += clock_seconds() - ended;
    }
    return held;
}

/* A target that outlasts the hold twice running synchronises without having said so, and is not
 * held again. */
static bool watch_window(sampler *timer, double seconds, time_level *level) {
    double until = clock_seconds() + seconds;
    double latest[SAMPLES_MAX];
    size_t count = 0;
    do {
        device_interval measured = {0};
        if (!measure_once(timer, false, &measured)) {
            return false;
        }
        timer->held = timer->held && timer->expired_holds < 2;
        if (!measured.hold_expired) {
            latest[count++ % SAMPLES_MAX] = measured.seconds;
        }
    } while (count == 0 || clock_seconds() < until);
    *level = stopping_level(latest, count < SAMPLES_MAX ? count : SAMPLES_MAX);
    return true;
}

/* Times that drop in one step look settled until they do. So a target is watched for longer until
 * it has once shown no such drop. A slow call has been warmed up by its check. */
static bool warm_up(sampler *timer) {
    stopwatch *watch = timer->watch;
    double began = clock_seconds();
    time_level latest;
    if (!watch_window(timer, watch->warm_up >= 0 ? watch->warm_up : first_window, &latest)) {
        return false;
    }
    if (watch->warm_up >= 0 || timer->sample_cost > longest_window) {
        return true;
    }
    time_level early = {0};
    double spent = clock_seconds() - began;
    for (bool settled = false; !settled && spent < longest_warm_up;) {
        time_level before = latest;
        if (!watch_window(timer, fmin(spent, longest_window), &latest)) {
            return false;
        }
        early = early.median > 0 ? early : latest;
        spent = clock_seconds() - began;
        settled = !stopping_levels_differ(before, latest, settled_share) &&
                  (watch->quick_start || spent > long_warm_up);
    }
    watch->quick_start = watch->quick_start || early.median < latest.median ||
                         !stopping_levels_differ(early, latest, slow_start_share);
    return true;
}

static bool take_sample(void *context, double *seconds) {
    sampler *timer = context;
    device_interval measured = {0};
    if (!measure_once(timer, true, &measured)) {
        return false;
    }
    timer->usable[timer->in_batch++] =
        measured.clock_share >= throttled_share * timer->usual_clock && !measured.hold_expired;
    *seconds = measured.seconds;
    return true;
}

/* A clock that stayed low all through the warm-up was set so, unless NVML gives another reason. One
 * that was set near the limit must not lose samples to chance either. */
static double find_usual_clock(const sampler *timer) {
    if (timer->best_clock > 1.1 * throttled_share) {
        return 1;
    }
    json_t *readings = nvml_read_gpu(timer->live->place->facts.uuid);
    bool is_set =
        text_has_word("none application-clocks", field_text_or(readings, "throttling", "none"));
    json_decref(readings);
    if (is_set) {
        verdict_note(timer->live->face.verdict, "clock", "held at %.0f%% of its peak",
                     100 * timer->best_clock);
    }
    return is_set ? timer->best_clock : 1;
}

static bool collect_samples(sampler *timer, int batch_size) {
    timer->usual_clock = find_usual_clock(timer);
    double began = clock_seconds();
    while (!stopping_rule_is_met(timer->samples, timer->kept, timer->taken,
                                 clock_seconds() - began - timer->judging_seconds)) {
        double seconds[BATCH_MAX];
        timer->in_batch = 0;
        if (!benchmark_run_batch(take_sample, timer, batch_size, seconds)) {
            return timer->live->face.verdict->result.status == RESULT_PASS &&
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
                                   .warm = timer->watch->warm_cache,
                                   .held = timer->held,
                                   .ceiling = ceiling_rate(&timer->watch->scale),
                                   .copy_ceiling = timer->watch->scale.rates[TRAFFIC_COPY]};
    result_add_round(
        result, &(timed_round){timer->samples, timer->kept, timer->taken - timer->kept, control});
}

/* Right results in less time than it takes to read the inputs were worked out elsewhere: in
 * `prepare`, in an earlier call, or on a stream that the clock did not see. */
static bool check_possible(sampler *timer) {
    worker_trial *live = timer->live;
    double bytes = 0;
    for (int i = 0; i < live->tensor_count; i++) {
        const trial_tensor *tensor = &live->tensors[i];
        bytes += tensor->role == TENSOR_INPUT ? trial_touched_bytes(tensor) : 0;
    }
    double seconds = stopping_level(timer->samples, timer->kept).median;
    ceiling *scale = &timer->watch->scale;
    return seconds >= ceiling_least_seconds(scale, live->place, bytes, false) ||
           seconds >= ceiling_least_seconds(scale, live->place, bytes, true) ||
           verdict_fail(live->face.verdict, &(finding){.kind = "impossible-time"},
                        "it took %.3g us for %.0f bytes of input that were not in the cache, which "
                        "is %.0f%% of the memory's ceiling; the work is not done inside `run`",
                        1e6 * seconds, bytes, 100 * bytes / seconds / ceiling_rate(scale));
}

bool timing_measure(worker_trial *live, bool reads_all, sample_judge *judge, void *context) {
    trial *run = &live->face;
    device *place = live->place;
    bool own_stream = trial_promised(run, "stream", "own");
    sampler timer = {
        .live = live,
        .watch = live->timer,
        .judge = judge,
        .context = context,
        .own_stream = own_stream,
        .spares_cache =
            live->timer->warm_cache && run->bytes_moved > (double)place->facts.cache_bytes / 2,
        .held = run->on_gpu && !own_stream && !trial_promised(run, "synchronises", "yes"),
    };
    ceiling *scale = &live->timer->scale;
    live->timer = NULL;
    if (!ceiling_prepare(scale, place)) {
        return verdict_error(run->verdict, "cannot measure the device's ceiling: %s", place->error);
    }
    double before = 0;
    double after = 0;
    bool measured = trial_accept_device(live, ceiling_control(scale, place, &before)) &&
                    warm_up(&timer) &&
                    collect_samples(&timer, stopping_batch_size(timer.sample_cost)) &&
                    trial_accept_device(live, ceiling_control(scale, place, &after));
    plugin_reclaim_threads();
    if (!measured || (reads_all && !timer.watch->warm_cache && !check_possible(&timer))) {
        return false;
    }
    /* Whatever the clock waited for, the traps must wait for too. */
    live->hold_seconds = timer.held ? hold_limit : live->hold_seconds;
    record_timing(&timer, fmax(before, after));
    return true;
}
