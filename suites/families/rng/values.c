/* The checks that go value by value: written, in range, and as the reference has it. */
#include "core/memory.h"
#include "reference/draws.h"
#include "suites/families/rng/checks.h"
#include "suites/families/rng/oracle.h"
#include "suites/judge.h"

enum { CHUNK = 1 << 20, WINDOW = 1 << 16, WINDOWS = 32 };

typedef struct value_check {
    trial *run;
    oracle truth;
    sample part;
    int output;
    bool digests;
} value_check;

static bool check_part(value_check *job) {
    return sample_read(&job->part, job->run, job->output) &&
           (!job->truth.applies || oracle_judge(&job->truth, &job->part, job->run));
}

static bool check_all(void *context) {
    value_check *job = context;
    sample *part = &job->part;
    int64_t total = request_count(job->truth.asked);
    part->first = 0;
    do {
        part->count = total - part->first < CHUNK ? total - part->first : CHUNK;
        if (!check_part(job)) {
            return false;
        }
        if (job->digests) {
            sample_digest(part, job->run);
        }
        part->first += part->count;
    } while (part->first < total);
    job->digests = false;
    return true;
}

/* Both ends, and a seeded place in each of the stretches between. */
static bool check_windows(void *context) {
    value_check *job = context;
    int64_t total = request_count(job->truth.asked);
    int64_t stretch = total / WINDOWS;
    verdict_note(job->run->verdict, "sampled", "%d windows of %d values", WINDOWS, WINDOW);
    job->part.count = WINDOW;
    for (int i = 0; i < WINDOWS; i++) {
        uint64_t word = draws_at(job->run->seed, 0, (uint64_t)i).word[0];
        int64_t start = i * stretch + (int64_t)draw_below(word, (uint64_t)(stretch - WINDOW));
        job->part.first = i == 0 ? 0 : i == WINDOWS - 1 ? total - WINDOW : start;
        if (!check_part(job)) {
            return false;
        }
    }
    return true;
}

static bool check_request(const request *asked, trial *run, bool aside) {
    int64_t total = request_count(asked);
    int64_t capacity = total < CHUNK ? total : CHUNK;
    value_check job = {.run = run, .part = request_sample(asked)};
    if (!oracle_open(&job.truth, asked, capacity, run) ||
        !request_allocate(asked, run, &job.output)) {
        return false;
    }
    job.digests = request_is_repeatable(run);
    job.part.values = run->scratch(run, capacity, asked->law.type->size);
    bool samples = run->timed && total >= (int64_t)2 * WINDOWS * WINDOW;
    call_judge how = {
        .check = samples ? check_windows : check_all, .context = &job, .aside = aside};
    return job.part.values != NULL && judge_call(run, &how);
}

void check_values(const rng_case *subject, trial *run) {
    check_request(&subject->asked, run, false);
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
            held = check_request(&asked, run, i + 1 < COUNT_OF(lengths));
        }
    }
}
