/* The checks that hold one of a target's streams against another. */
#include "core/memory.h"
#include "reference/draws.h"
#include "suites/families/rng/checks.h"

#include <math.h>

/* Offsets up to this are compared with offset 0, and larger ones with one this much smaller. It is
 * odd and more than a round of Philox's subsequences. */
enum { DROPPED_MAX = 262147 };

/* Asks about the request, and skips unless the target makes the promise. */
static bool is_promised(const request *asked, trial *run, const char *promise) {
    return request_ask(asked, run) &&
           (trial_promised(run, promise, "yes") ||
            verdict_skip(run->verdict, "does not promise %s=yes here", promise));
}

static bool is_repeatable(const request *asked, trial *run) {
    return request_ask(asked, run) &&
           (request_is_repeatable(run) || verdict_skip(run->verdict, "does not promise seed=yes"));
}

void check_repeat(const rng_case *subject, trial *run) {
    request other = subject->asked;
    other.seed ^= 1;
    sample first;
    sample between;
    sample again;
    /* Another seed comes between, so that state which outlives a generator shows. */
    if (is_repeatable(&subject->asked, run) && request_draw(&subject->asked, run, &first) &&
        request_draw(&other, run, &between) && request_draw(&subject->asked, run, &again) &&
        samples_agree(&again, &first, 0, run, "not-repeatable",
                      "the same seed gave another stream")) {
        sample_digest(&first, run);
    }
}

/* A generator that adds its seed to its counter gives the next seed the same stream, moved on. */
static bool differs_with_seed(request asked, uint64_t seed, const sample *base, trial *run) {
    bool is_next = (asked.seed ^ seed) == 1;
    asked.seed = seed;
    sample other;
    return request_draw(&asked, run, &other) &&
           samples_differ(&other, base, run, "two seeds gave the same stream") &&
           (!is_next || samples_are_apart(&other, base, run));
}

void check_seeds(const rng_case *subject, trial *run) {
    static const int flipped[] = {0, 31, 32, 62};
    const request *asked = &subject->asked;
    sample base;
    if (!is_promised(asked, run, "seed") || !request_draw(asked, run, &base)) {
        return;
    }
    if (subject->has_other_seed) {
        differs_with_seed(*asked, subject->other_seed, &base, run);
        return;
    }
    double bits = trial_promised_number(run, "seed_bits", 64);
    bool held = true;
    for (size_t i = 0; held && i < COUNT_OF(flipped) && flipped[i] < bits; i++) {
        held = differs_with_seed(*asked, asked->seed ^ UINT64_C(1) << flipped[i], &base, run);
    }
}

static bool equals_dropping(const request *asked, const sample *moved, trial *run) {
    int64_t dropped = asked->offset < DROPPED_MAX ? asked->offset : DROPPED_MAX;
    request earlier = *asked;
    earlier.offset -= dropped;
    earlier.size = request_fitting_size(run, asked->size + dropped);
    sample longer;
    bool held = request_draw(&earlier, run, &longer);
    for (int64_t dimension = 0; held && dimension < asked->dimensions; dimension++) {
        sample got = sample_part(moved, dimension * asked->size, asked->size);
        sample want = sample_part(&longer, dimension * earlier.size + dropped, asked->size);
        held = samples_agree(&got, &want, 0, run, "wrong-offset",
                             "the offset does not equal dropping that many values");
    }
    return held;
}

void check_offset(const rng_case *subject, trial *run) {
    const request *asked = &subject->asked;
    sample moved;
    if (!is_promised(asked, run, "offset") || !request_draw(asked, run, &moved) ||
        !equals_dropping(asked, &moved, run)) {
        return;
    }
    /* Two offsets that both lose their high words would agree above. Sobol is left out: its low
     * bits are all that a high word changes, and the 32-bit kinds have that period. */
    request cut = *asked;
    cut.offset &= UINT32_MAX;
    sample low;
    if (cut.offset != asked->offset && !asked->quasi && samples_can_differ(&asked->law) &&
        request_draw(&cut, run, &low)) {
        samples_differ(&moved, &low, run, "the offset's high word changes nothing");
    }
}

static request cut_in_pieces(const request *whole, const trial *run) {
    uint64_t word = draws_at(run->seed, 0, 0).word[0];
    const int64_t sizes[] = {1, 2, 0, 3, 4097, (int64_t)draw_below(word, (uint64_t)whole->size)};
    request cut = *whole;
    int64_t left = whole->size;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int64_t size = request_fitting_size(run, sizes[i]);
        if (size < left) {
            cut.pieces[cut.piece_count++] = size;
            left -= size;
        }
    }
    cut.pieces[cut.piece_count++] = left;
    return cut;
}

void check_split(const rng_case *subject, trial *run) {
    if (!is_promised(&subject->asked, run, "split")) {
        return;
    }
    request cut = cut_in_pieces(&subject->asked, run);
    sample joined;
    sample whole;
    if (request_draw(&cut, run, &joined) && request_draw(&subject->asked, run, &whole)) {
        samples_agree(&joined, &whole, 0, run, "wrong-split",
                      "successive calls differ from one call");
    }
}

void check_geometry(const rng_case *subject, trial *run) {
    static const int64_t grids[] = {1, 7, 132, 5000};
    request shaped = subject->asked;
    shaped.blocks = grids[0];
    sample usual;
    bool held = is_repeatable(&shaped, run) && request_draw(&subject->asked, run, &usual);
    for (size_t i = 0; held && i < COUNT_OF(grids); i++) {
        shaped.blocks = grids[i];
        sample drawn;
        held = request_draw(&shaped, run, &drawn) &&
               samples_agree(&drawn, &usual, 0, run, "shape-dependent",
                             "the stream depends on the launch shape");
    }
}

/* Both sides may be off by the limit, at the largest radius that 53 random bits give. */
static bool gaussians_agree(const sample *host, const sample *device, trial *run) {
    const law *of = &host->law;
    bool logs = of->kind == LAW_LOGNORMAL;
    double scale = 9 * of->stddev + fabs(of->mean) + logs;
    double limit = ldexp(2 * GAUSSIAN_LIMIT * scale, 1 - of->type->precision);
    for (int64_t i = 0; i < host->count; i++) {
        double got = sample_real(host, i);
        double want = sample_real(device, i);
        if (fabs(logs ? log(got / want) : got - want) > limit) {
            sample left = sample_part(host, i, 1);
            sample right = sample_part(device, i, 1);
            return samples_agree(&left, &right, 0, run, "host-differs",
                                 "the host's and the device's values differ by more than rounding");
        }
    }
    return true;
}

void check_host(const rng_case *subject, trial *run) {
    request hosted = subject->asked;
    hosted.on_host = true;
    sample host;
    sample device;
    if (!is_repeatable(&hosted, run) || !request_draw(&hosted, run, &host) ||
        !request_draw(&subject->asked, run, &device)) {
        return;
    }
    if (law_is_gaussian(&hosted.law)) {
        gaussians_agree(&host, &device, run);
        return;
    }
    /* A rounded normal value inherits the differences of normal values, now and then. */
    bool rounds = hosted.law.kind == LAW_POISSON &&
                  hosted.law.rate >= trial_promised_number(run, "normal_from", INFINITY);
    samples_agree(&host, &device, rounds ? 16 + host.count / 256 : 0, run, "host-differs",
                  "the host generator's stream is not the device's");
}
