#include "runner/supervisor/selftest.h"

#include "core/fields.h"
#include "reports/record/result.h"
#include "runner/supervisor/link.h"
#include "runner/tables/lineup.h"
#include "suites/family.h"

#include <sched.h>
#include <stdlib.h>

/* A fault of the process shows in the first call, so a planted hang need not be waited out. */
static const double process_fault_timeout = 1;
static const double least_timeout = 60;
static const double timeout_per_cost = 50;

typedef struct testbed {
    const selftest_settings *settings;
    link_options options;
    target_spec spec;
    worker_link *sound; /* the planted target with no fault in it */
    lineup cases;
} testbed;

static bool is_of_class(const json_t *fault, const char *name) {
    return text_equal(field_text(fault, "class"), name);
}

/* Only more than 2^32 elements, which takes the full tier, are sure to show a narrow index. */
static bool needs_gigabytes(const json_t *fault) {
    return is_of_class(fault, "index width");
}

/* Steps `position` on to the next case that could show the fault, and gives it, or NULL. */
static const candidate *next_candidate(const testbed *bed, const json_t *fault, size_t *position) {
    const char *spoiled = field_text(fault, "family");
    while (bed->cases.first + *position < bed->cases.end) {
        const candidate *next = &bed->cases.first[(*position)++];
        if ((spoiled == NULL || text_equal(spoiled, next->listed->subject.family->name)) &&
            (!needs_gigabytes(fault) || next->elements > 0x1p32)) {
            return next;
        }
    }
    return NULL;
}

static json_t *check(const testbed *bed, worker_link *link, const candidate *tried,
                     const json_t *fault) {
    double timeout = is_of_class(fault, "process") ? process_fault_timeout
                                                   : least_timeout + timeout_per_cost * tried->cost;
    return link_check(link, &tried->listed->subject, bed->settings->seed, timeout);
}

static void leave_undecided(json_t *fault, const char *reason) {
    field_set_text(fault, "status", "undecided");
    field_set_text(fault, "reason", reason);
}

/* A failure counts only if the same case does not fail without the fault. */
static void confirm(const testbed *bed, const candidate *tried, const json_t *result,
                    json_t *fault) {
    json_t *control = check(bed, bed->sound, tried, NULL);
    const json_t *shown = result_failed(control) ? control : result;
    json_object_del(fault, "reason");
    field_set_text(fault, "status", result_failed(control) ? "false-alarm" : "caught");
    field_set_text(fault, "case", tried->listed->name);
    field_set_text(fault, "kind",
                   field_text(json_array_get(json_object_get(shown, "findings"), 0), "kind"));
    if (result_status_of(control) == RESULT_ERROR) {
        leave_undecided(fault, field_text(control, "reason"));
    }
    json_decref(control);
}

static bool has_one_core(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < 2;
}

/* Goes on from where the search ended: the cases before that have passed. */
static bool upstream_catches(const testbed *bed, worker_link *link, const json_t *fault,
                             size_t position) {
    bool caught = false;
    const candidate *tried = NULL;
    while (!caught && (tried = next_candidate(bed, fault, &position)) != NULL) {
        if (tried->upstream) {
            json_t *result = check(bed, link, tried, fault);
            caught = result_failed(result);
            json_decref(result);
        }
    }
    return caught;
}

static void search(const testbed *bed, worker_link *link, json_t *fault) {
    field_set_text(fault, "status", "survived");
    if (has_one_core()) {
        leave_undecided(fault, "no case caught it, but a race needs two cores");
    }
    size_t position = 0;
    bool failed = false;
    const candidate *tried = NULL;
    while (!failed && (tried = next_candidate(bed, fault, &position)) != NULL) {
        json_t *result = check(bed, link, tried, fault);
        failed = result_failed(result);
        if (failed) {
            confirm(bed, tried, result, fault);
        } else if (result_status_of(result) == RESULT_ERROR) {
            leave_undecided(fault, field_text(result, "reason"));
        }
        json_decref(result);
    }
    if (failed && bed->settings->upstream && text_equal(field_text(fault, "status"), "caught")) {
        bool caught = tried->upstream || upstream_catches(bed, link, fault, position);
        json_object_set_new(fault, "upstream", json_boolean(caught));
    }
}

static bool try_fault(const testbed *bed, json_t *fault, problem *why) {
    char *written = text_format("%s:fault=%s", bed->spec.written, field_text(fault, "fault"));
    target_spec spec;
    worker_link *link =
        target_spec_parse(written, &spec, why) ? link_create(&spec, &bed->options) : NULL;
    bool opened = link != NULL && link_open(link, why) != NULL;
    if (opened) {
        search(bed, link, fault);
    }
    link_destroy(link);
    target_spec_free(&spec);
    free(written);
    return opened;
}

bool selftest_names(const char *glob, const json_t *fault) {
    return text_matches(glob, field_text(fault, "fault")) ||
           text_matches(glob, field_text(fault, "class"));
}

/* A slowdown gives right answers: it is for `assay bench` to find. */
static bool is_chosen(const json_t *fault, word_list globs) {
    bool chosen = globs.count == 0;
    for (size_t i = 0; i < globs.count; i++) {
        chosen = chosen || selftest_names(globs.words[i], fault);
    }
    return chosen && !is_of_class(fault, "speed");
}

static bool try_faults(const testbed *bed, const json_t *faults, json_t *trials, problem *why) {
    bool going = true;
    for (size_t i = 0; going && i < json_array_size(faults); i++) {
        if (!is_chosen(json_array_get(faults, i), bed->settings->faults)) {
            continue;
        }
        json_t *fault = json_deep_copy(json_array_get(faults, i));
        field_set_text(fault, "target", bed->spec.written);
        if (bed->settings->announce != NULL) {
            bed->settings->announce(bed->spec.written, field_text(fault, "fault"));
        }
        if (needs_gigabytes(fault) && tier_named(bed->settings->tier) != TIER_FULL) {
            field_set_text(fault, "status", "left-out");
            field_set_text(fault, "reason", "needs --tier full");
        } else {
            going = try_fault(bed, fault, why);
        }
        json_array_append_new(trials, fault);
    }
    return going;
}

bool selftest_run(const char *target, const selftest_settings *settings, json_t *trials,
                  problem *why) {
    testbed bed = {.settings = settings, .options = {.device = settings->device}};
    if (target_spec_parse(target, &bed.spec, why)) {
        bed.sound = link_create(&bed.spec, &bed.options);
    }
    const json_t *description = bed.sound != NULL && link_open(bed.sound, why) != NULL
                                    ? link_describe(bed.sound, why)
                                    : NULL;
    bool done = description != NULL &&
                lineup_load(&bed.cases, tier_named(settings->tier),
                            text_equal(field_text(description, "memory"), "cuda"), why) &&
                try_faults(&bed, json_object_get(description, "faults"), trials, why);
    link_destroy(bed.sound);
    target_spec_free(&bed.spec);
    lineup_free(&bed.cases);
    return done;
}

size_t selftest_count(const json_t *trials, const char *status) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(trials); i++) {
        count += text_equal(field_text(json_array_get(trials, i), "status"), status);
    }
    return count;
}

outcome selftest_outcome(const json_t *trials) {
    if (selftest_count(trials, "survived") + selftest_count(trials, "false-alarm") > 0) {
        return OUTCOME_FINDINGS;
    }
    bool decided = selftest_count(trials, "undecided") == 0 && selftest_count(trials, "caught") > 0;
    return decided ? OUTCOME_HELD : OUTCOME_COULD_NOT;
}
