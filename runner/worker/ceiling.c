#include "runner/worker/ceiling.h"

#include <assay/target.h>
#include <math.h>

typedef struct effort {
    size_t rate_bytes;
    int rate_passes; /* several, so that a kernel's start and its tail count for little */
    int rate_tries;
    size_t sweep_caches;
    int control_passes;
    /* The best counts. A GPU's driver wipes freed memory in the background, and a CPU is often
     * interrupted; another tenant slows every try. */
    int control_tries;
} effort;

static effort effort_for(const device *place) {
    static const effort gpu = {(size_t)2 << 30, 2, 7, 4, 48, 2};
    static const effort host = {(size_t)256 << 20, 1, 3, 2, 1, 3};
    return place->kind == ASSAY_CUDA ? gpu : host;
}

static bool time_traffic(device *place, traffic kind, void *block, size_t bytes, int passes,
                         int tries, double *best) {
    *best = INFINITY;
    for (int attempt = 0; attempt < tries; attempt++) {
        device_interval measured = {0};
        bool queued = place->hold(place, 0.1) && place->start(place);
        for (int pass = 0; queued && pass < passes; pass++) {
            queued = place->exercise(place, kind, block, bytes);
        }
        queued = queued && place->stop(place);
        place->let_go(place);
        if (!queued || !place->elapsed(place, &measured)) {
            return false;
        }
        *best = fmin(*best, measured.seconds);
    }
    return true;
}

/* Not zeros, which a device may move faster than data. Each kind of traffic runs once, so that its
 * kernel is loaded before a stream is held for it. */
static void *allocate_painted(device *place, size_t bytes) {
    static const pattern noise = {{0x3C, 0xA7, 0x51, 0xE8, 0x96, 0x0D, 0xF2, 0x6B, 0xC4, 0x19, 0x7E,
                                   0xB3, 0x25, 0xDA, 0x8F, 0x40}};
    void *block = place->allocate(place, bytes);
    bool ready = block != NULL;
    for (traffic kind = 0; ready && kind < TRAFFIC_KINDS; kind++) {
        ready = place->exercise(place, kind, block, 512);
    }
    if (block != NULL && !(ready && place->paint(place, block, bytes, &noise))) {
        place->release(place, block);
        return NULL;
    }
    return block;
}

static bool measure_rates(ceiling *measured, device *place) {
    effort planned = effort_for(place);
    size_t bytes = planned.rate_bytes;
    while (bytes > place->facts.usable_bytes / 4) {
        bytes /= 2;
    }
    void *block = allocate_painted(place, bytes);
    if (block == NULL) {
        return false;
    }
    bool timed = true;
    for (traffic kind = 0; timed && kind < TRAFFIC_KINDS; kind++) {
        double seconds = 0;
        timed = time_traffic(place, kind, block, bytes, planned.rate_passes, planned.rate_tries,
                             &seconds);
        measured->rates[kind] =
            fmax(measured->rates[kind], planned.rate_passes * (double)bytes / seconds);
    }
    place->release(place, block);
    return timed;
}

bool ceiling_prepare(ceiling *measured, device *place) {
    if (measured->sweep == NULL && measure_rates(measured, place)) {
        measured->sweep_bytes =
            effort_for(place).sweep_caches * place->facts.cache_bytes / 256 * 256;
        measured->sweep = allocate_painted(place, measured->sweep_bytes);
    }
    return measured->sweep != NULL;
}

void ceiling_free(ceiling *measured, device *place) {
    if (measured->sweep != NULL) {
        place->release(place, measured->sweep);
    }
    *measured = (ceiling){0};
}

double ceiling_rate(const ceiling *measured) {
    return fmax(measured->rates[TRAFFIC_COPY],
                fmax(measured->rates[TRAFFIC_READ], measured->rates[TRAFFIC_WRITE]));
}

/* A GPU states its memory's rate, which another tenant cannot lower, but a kernel can pin part of
 * its input in the cache. On a host the flush may miss a cache, and a target may use more threads
 * than the ceiling was measured with. */
double ceiling_least_seconds(ceiling *measured, device *place, double bytes, bool again) {
    if (again && !measure_rates(measured, place)) {
        return 0;
    }
    const device_facts *facts = &place->facts;
    double rate = fmax(ceiling_rate(measured), facts->rated_bandwidth);
    if (facts->rated_bandwidth > 0) {
        return fmax((bytes - (double)facts->cache_bytes) / (1.25 * rate), bytes / (4 * rate));
    }
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    return bytes / (8 * rate * fmax(1, (double)facts->processors / threads));
}

bool ceiling_flush(const ceiling *measured, device *place) {
    return place->exercise(place, TRAFFIC_READ, measured->sweep, measured->sweep_bytes);
}

bool ceiling_control(const ceiling *measured, device *place, double *seconds) {
    effort planned = effort_for(place);
    return ceiling_flush(measured, place) &&
           time_traffic(place, TRAFFIC_READ, measured->sweep, measured->sweep_bytes,
                        planned.control_passes, planned.control_tries, seconds);
}
