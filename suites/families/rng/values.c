/* The checks that go value by value: written, in range, and as the reference has it. */
#include "core/memory.h"
#include "reference/draws.h"
#include "suites/families/rng/checks.h"
#include "suites/families/rng/oracle.h"

enum { CHUNK = 1 << 20, WINDOW = 1 << 16, WINDOWS = 32 };

static bool check_part(oracle *truth, const sample *part, trial *run, int output) {
    if (truth->applies && part->law.kind == LAW_RAW && part->count > 0) {
        /* Raw values have no range, and the reference finds an unwritten one sooner. */
        verdict_compared(run->verdict, part->count);
        return run->read(run, output, part->first, part->count, part->values) &&
               oracle_judge(truth, part, run);
    }
    return sample_read(part, run, output) && (!truth->applies || oracle_judge(truth, part, run));
}

static bool check_all(oracle *truth, sample part, trial *run, int output) {
    int64_t total = request_count(truth->asked);
    do {
        part.count = total - part.first < CHUNK ? total - part.first : CHUNK;
        if (!check_part(truth, &part, run, output)) {
            return false;
        }
        if (request_is_repeatable(run)) {
            sample_digest(&part, run);
        }
        part.first += part.count;
    } while (part.first < total);
    return true;
}

/* Both ends, and a seeded place in each of the stretches between. */
static bool check_windows(oracle *truth, sample part, trial *run, int output) {
    int64_t total = request_count(truth->asked);
    int64_t stretch = total / WINDOWS;
    verdict_note(run->verdict, "sampled", "%d windows of %d values", WINDOWS, WINDOW);
    part.count = WINDOW;
    for (int i = 0; i < WINDOWS; i++) {
        uint64_t word = draws_at(run->seed, 0, (uint64_t)i).word[0];
        int64_t start = i * stretch + (int64_t)draw_below(word, (uint64_t)(stretch - WINDOW));
        part.first = i == 0 ? 0 : i == WINDOWS - 1 ? total - WINDOW : start;
        if (!check_part(truth, &part, run, output)) {
            return false;
        }
    }
    return true;
}

static bool check_request(const request *asked, trial *run) {
    int64_t total = request_count(asked);
    int64_t capacity = total < CHUNK ? total : CHUNK;
    oracle truth;
    int output = 0;
    if (!oracle_open(&truth, asked, capacity, run) || !request_call(asked, run, &output)) {
        return false;
    }
    sample part = request_sample(asked);
    part.values = run->scratch(run, capacity, asked->law.type->size);
    bool samples = run->timed && total >= (int64_t)2 * WINDOWS * WINDOW;
    return part.values != NULL && (samples ? check_windows : check_all)(&truth, part, run, output);
}

void check_values(const rng_case *subject, trial *run) {
    check_request(&subject->asked, run);
}

void check_lengths(const rng_case *subject, trial *run) {
    static const int64_t lengths[] = {0, 1, 2, 3, 5, 4097};
    request asked = subject->asked;
    asked.size = 4096;
    bool held = request_ask(&asked, run);
    for (size_t i = 0; held && i < COUNT_OF(lengths); i++) {
        int64_t size = request_fitting_size(run, lengths[i]);
        if (size != asked.size) {
            asked.size = size;
            held = check_request(&asked, run);
        }
    }
}
