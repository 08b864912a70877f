/* The checks that look for values which a generator has given before.
 *
 * A probe is a run of consecutive values, long enough that it seldom occurs earlier by chance.
 * Whatever came before, a probe at position p repeats it with a probability of at most p times the
 * chance of its likeliest run. So Chernoff's bound holds for a count of disjoint probes that do. */
#include "core/counts.h"
#include "core/memory.h"
#include "reference/draws.h"
#include "suites/families/rng/checks.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double probe_chance = 0x1p-8;

enum { FILTER_BITS = 16, CHUNK = 1 << 20 };

/* A call is probed at each end and in windows all over. The few values next to its ends are also
 * compared among themselves, where even one can be a probe. */
enum { END_PROBES = 64, WINDOWS = 32, WINDOW_PROBES = 16, SEAM_VALUES = 8 };
enum { CALL_PROBES = 2 * END_PROBES + WINDOWS * WINDOW_PROBES, CALL_GROUPS = 3 };

typedef struct watched_run {
    uint64_t hash;
    int64_t first; /* the earliest position at which it was seen; -1 in an empty slot */
} watched_run;

typedef struct probe {
    int64_t position;
    const watched_run *watched;
} probe;

typedef struct lookout {
    int length; /* of a probe */
    double likeliest;
    uint64_t mask;
    watched_run *slots;
    uint8_t *filter; /* by a run's first value, which rules out most positions at once */
    probe *probes;
    int64_t count;
} lookout;

/* `length` may be 0, for the least that suits so many positions. */
static bool lookout_open(lookout *opened, const law *of, int64_t positions, int64_t probes,
                         int length, trial *run) {
    double chance = law_likeliest(of, promised_random_bits(run));
    if (length == 0) {
        length = (int)ceil(log(probe_chance / (double)positions) / log(chance));
    }
    int64_t slots = 2;
    while (slots < 2 * probes) {
        slots *= 2;
    }
    *opened = (lookout){.length = length,
                        .likeliest = pow(chance, length),
                        .mask = (uint64_t)slots - 1,
                        .slots = run->scratch(run, slots, sizeof(watched_run)),
                        .filter = run->scratch(run, 1 << FILTER_BITS, 1),
                        .probes = run->scratch(run, probes, sizeof(probe))};
    if (opened->slots == NULL || opened->filter == NULL || opened->probes == NULL) {
        return false;
    }
    memset(opened->slots, 0xFF, (size_t)slots * sizeof(watched_run));
    memset(opened->filter, 0, 1 << FILTER_BITS);
    return true;
}

static uint8_t *filter_of(const lookout *self, const sample *drawn, int64_t index) {
    return &self->filter[sample_bits(drawn, index) * UINT64_C(0x9E3779B97F4A7C15) >>
                         (64 - FILTER_BITS)];
}

/* The slot of the run that starts at `index`, or the empty one that it would get. */
static watched_run *slot_of(const lookout *self, const sample *drawn, int64_t index,
                            uint64_t *hash) {
    *hash = 0;
    for (int i = 0; i < self->length; i++) {
        *hash = draw_quickly(*hash + 1, sample_bits(drawn, index + i));
    }
    uint64_t place = *hash & self->mask;
    while (__atomic_load_n(&self->slots[place].first, __ATOMIC_RELAXED) >= 0 &&
           self->slots[place].hash != *hash) {
        place = (place + 1) & self->mask;
    }
    return &self->slots[place];
}

/* Cuts the sample into probes. Here and below, its output starts at the position `start`. */
static void lookout_watch(lookout *self, const sample *drawn, int64_t start) {
    for (int64_t i = 0; i + self->length <= drawn->count; i += self->length) {
        uint64_t hash = 0;
        watched_run *slot = slot_of(self, drawn, i, &hash);
        int64_t position = start + drawn->first + i;
        *slot = (watched_run){hash, slot->first < 0 ? position : at_most(position, slot->first)};
        *filter_of(self, drawn, i) = 1;
        self->probes[self->count++] = (probe){position, slot};
    }
}

static void lookout_scan(const lookout *self, const sample *drawn, int64_t start) {
#pragma omp parallel for if (drawn->count > 65536)
    for (int64_t i = 0; i <= drawn->count - self->length; i++) {
        if (*filter_of(self, drawn, i) == 0) {
            continue;
        }
        uint64_t hash = 0;
        watched_run *slot = slot_of(self, drawn, i, &hash);
        int64_t position = start + drawn->first + i;
        int64_t first = __atomic_load_n(&slot->first, __ATOMIC_RELAXED);
        while (position < first &&
               !__atomic_compare_exchange_n(&slot->first, &first, position, true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED)) {
        }
    }
}

/* Of the disjoint probes from `first` up to `end`. */
static repeat_count lookout_count(const lookout *self, int64_t first, int64_t end) {
    repeat_count found = {.probes = end - first};
    double positions = 0;
    for (const probe *each = self->probes + first; each < self->probes + end; each++) {
        positions += (double)each->position;
        if (each->watched->first < each->position && found.repeated++ == 0) {
            found.position = each->position;
            found.earlier = each->watched->first;
        }
    }
    double chance = self->likeliest * positions / fmax((double)found.probes, 1);
    found.allowed = (int64_t)tail_count(found.probes, (interval){0, chance}).high;
    return found;
}

bool sample_count_repeats(const sample *drawn, int length, trial *run, repeat_count *found) {
    lookout self;
    if (!lookout_open(&self, &drawn->law, drawn->count, drawn->count, length, run)) {
        return false;
    }
    lookout_watch(&self, drawn, 0);
    if (self.length > 1) {
        lookout_scan(&self, drawn, 0);
    }
    *found = lookout_count(&self, 0, self.count);
    return true;
}

bool samples_are_apart(const sample *one, const sample *other, trial *run) {
    lookout self;
    if (!lookout_open(&self, &one->law, other->count + one->count, one->count, 0, run)) {
        return false;
    }
    lookout_watch(&self, one, other->count);
    lookout_scan(&self, other, 0);
    repeat_count found = lookout_count(&self, 0, self.count);
    bool shared = found.earlier < other->count;
    finding shifted = {.kind = "same-stream",
                       .input = one->origin,
                       .share = (double)found.repeated / fmax((double)found.probes, 1)};
    return found.repeated <= found.allowed ||
           verdict_fail(run->verdict, &shifted,
                        "the values from index %" PRId64 " are those from index %" PRId64
                        " with %s; of %" PRId64 " places like it, %" PRId64
                        " repeat others, and chance allows %" PRId64,
                        found.position - other->count, found.earlier - (shared ? 0 : other->count),
                        shared ? other->origin : "the same seed", found.probes, found.repeated,
                        found.allowed);
}

typedef struct search {
    trial *run;
    const request *asked;
    int outputs[REQUEST_PIECES_MAX];
    int64_t starts[REQUEST_PIECES_MAX + 1];
    sample part;
    lookout runs;
    int64_t group_ends[CALL_GROUPS * REQUEST_PIECES_MAX];
    int groups;
} search;

static bool read_part(search *job, int call, int64_t first, int64_t count) {
    job->part.first = first;
    job->part.count = count;
    return sample_read(&job->part, job->run, job->outputs[call]);
}

static bool judge_repeats(const search *job, repeat_count found) {
    if (found.repeated <= found.allowed) {
        return true;
    }
    char places[2][64];
    for (int i = 0; i < 2; i++) {
        int64_t position = i == 0 ? found.position : found.earlier;
        int call = 0;
        while (position >= job->starts[call + 1]) {
            call++;
        }
        snprintf(places[i], sizeof places[i], "index %" PRId64 " of call %d",
                 position - job->starts[call], call + 1);
    }
    finding repeated = {.kind = "repeated-values",
                        .input = job->part.origin,
                        .share = (double)found.repeated / (double)found.probes};
    return verdict_fail(job->run->verdict, &repeated,
                        "the values from %s are those from %s; of %" PRId64
                        " places like it, %" PRId64
                        " repeat earlier ones, and chance allows %" PRId64,
                        places[0], places[1], found.probes, found.repeated, found.allowed);
}

static bool check_seams(search *job) {
    size_t width = job->part.law.type->size;
    int64_t positions[2 * SEAM_VALUES * REQUEST_PIECES_MAX] = {0};
    uint64_t values[COUNT_OF(positions)];
    sample seams = {.law = job->part.law, .values = values};
    for (int call = 0; call < job->asked->piece_count; call++) {
        int64_t size = job->asked->pieces[call];
        int64_t head = at_most(size, SEAM_VALUES);
        int64_t tail = at_most(size - head, SEAM_VALUES);
        for (int end = 0; end < 2; end++) {
            if (!read_part(job, call, end == 0 ? 0 : size - tail, end == 0 ? head : tail)) {
                return false;
            }
            memcpy((char *)values + (size_t)seams.count * width, job->part.values,
                   (size_t)job->part.count * width);
            for (int64_t i = 0; i < job->part.count; i++) {
                positions[seams.count++] = job->starts[call] + job->part.first + i;
            }
        }
    }
    repeat_count found;
    if (!sample_count_repeats(&seams, 0, job->run, &found)) {
        return false;
    }
    found.position = positions[found.position];
    found.earlier = positions[found.earlier];
    return judge_repeats(job, found);
}

static bool watch_part(search *job, int call, int64_t first, int64_t count) {
    bool held = read_part(job, call, first, count);
    if (held) {
        lookout_watch(&job->runs, &job->part, job->starts[call]);
    }
    return held;
}

static bool watch_call(search *job, int call) {
    int64_t size = job->asked->pieces[call];
    int64_t end = at_most(size, (int64_t)END_PROBES * job->runs.length);
    bool held = true;
    for (int side = 0; held && side < 2; side++) {
        held = watch_part(job, call, side * (size - end), end);
        job->group_ends[job->groups++] = job->runs.count;
    }
    /* A short call is taken in one window. */
    int64_t window = (int64_t)WINDOW_PROBES * job->runs.length;
    int windows = size >= WINDOWS * window ? WINDOWS : 1;
    int64_t stretch = size / windows;
    window = windows > 1 ? window : size;
    for (int i = 0; held && i < windows; i++) {
        uint64_t word = draws_at(job->run->seed, (uint64_t)call, (uint64_t)i).word[0];
        int64_t first = i * stretch + (int64_t)draw_below(word, (uint64_t)(stretch - window + 1));
        held = watch_part(job, call, first, window);
    }
    job->group_ends[job->groups++] = job->runs.count;
    return held;
}

static bool check_runs(search *job) {
    const request *asked = job->asked;
    bool held = lookout_open(&job->runs, &asked->law, asked->size,
                             (int64_t)CALL_PROBES * asked->piece_count, 0, job->run);
    for (int call = 0; held && call < asked->piece_count; call++) {
        held = watch_call(job, call);
    }
    for (int call = 0; call < asked->piece_count; call++) {
        for (int64_t first = 0; held && first < asked->pieces[call]; first += CHUNK) {
            held = read_part(job, call, first, at_most(asked->pieces[call] - first, CHUNK));
            if (held) {
                lookout_scan(&job->runs, &job->part, job->starts[call]);
            }
        }
    }
    for (int group = 0; held && group < job->groups; group++) {
        int64_t first = group > 0 ? job->group_ends[group - 1] : 0;
        held = judge_repeats(job, lookout_count(&job->runs, first, job->group_ends[group]));
    }
    return held;
}

/* The outputs may be large and are not compared with anything, so one plain call will do. */
static void search_calls(const request *asked, trial *run) {
    search job = {.run = run, .asked = asked, .part = request_sample(asked)};
    for (int call = 0; call < asked->piece_count; call++) {
        job.starts[call + 1] = job.starts[call] + asked->pieces[call];
    }
    run->finite_poison = true;
    job.part.values = run->scratch(run, at_most(asked->size, CHUNK), asked->law.type->size);
    if (job.part.values != NULL && request_allocate(asked, run, job.outputs) && run->call(run) &&
        check_runs(&job) && asked->piece_count > 1) {
        check_seams(&job);
    }
}

void check_successive(const rng_case *subject, trial *run) {
    static const int64_t changes[REQUEST_PIECES_MAX] = {0, 0, 2, 0, -2, 3, 0, 0};
    request asked = subject->asked;
    asked.size = 4096;
    if (!request_ask(&asked, run)) {
        return;
    }
    int calls = subject->asked.size <= 1 << 16 ? REQUEST_PIECES_MAX : 2;
    asked.size = 0;
    for (int call = 0; call < calls; call++) {
        int64_t size = subject->asked.size + changes[call];
        asked.pieces[asked.piece_count++] = request_fitting_size(run, size > 1 ? size : 1);
        asked.size += asked.pieces[call];
    }
    search_calls(&asked, run);
}

void check_period(const rng_case *subject, trial *run) {
    request asked = subject->asked;
    asked.pieces[asked.piece_count++] = asked.size;
    search_calls(&asked, run);
}
