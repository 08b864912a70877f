#include "suites/families/rng/script.h"

#include "core/text.h"
#include "suites/families/rng/steps.h"
#include "suites/judge.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct yield {
    sample samples[STEPS_MAX];
    int count;
} yield;

/* Steps on to the next step that yields; NULL at the end. */
static const step *next_yielding(const script *of, int *index) {
    while (*index < of->count && !step_yields(&of->steps[*index])) {
        ++*index;
    }
    return *index < of->count ? &of->steps[(*index)++] : NULL;
}

static bool settle_other(test_case *subject, const char *key, const script *first, problem *why) {
    script other;
    if (!case_has(subject, key)) {
        return true;
    }
    if (!script_settle(subject, key, &other, why)) {
        return false;
    }
    for (int i = 0, j = 0, pairs = 0;; pairs++) {
        const step *left = next_yielding(first, &i);
        const step *right = next_yielding(&other, &j);
        if (left == NULL && right == NULL && pairs > 0) {
            return true;
        }
        if (left == NULL || right == NULL || left->law.type != right->law.type ||
            left->count != right->count) {
            return problem_with_key(why, key,
                                    "%s and steps must fill outputs of the same dtypes and counts, "
                                    "at least one",
                                    key);
        }
        if (text_equal(key, "differs_from") &&
            (left->law.kind == LAW_POISSON || left->count < 64)) {
            return problem_with_key(why, key,
                                    "Poisson values and short outputs can coincide; compare 64 or "
                                    "more raw values instead");
        }
    }
}

bool settle_script(test_case *subject, problem *why) {
    if (!case_has(subject, "steps") || case_text(subject, "steps")[0] == '\0') {
        return problem_with_key(why, "steps", "a script needs steps, such as [seed 5, raw u32 64]");
    }
    const char *name = case_text(subject, "name");
    if (name != NULL && !text_matches("[a-z]*", name)) {
        return problem_with_key(why, "name", "a name starts with a lower-case letter");
    }
    if (name != NULL && text_matches("*[!a-z0-9-]*", name)) {
        return problem_with_key(why, "name", "write the name in a-z, digits and hyphens");
    }
    /* Each step names its own dtype. This one is that of the statuses. */
    subject->type = &dtypes[DTYPE_I32];
    script first;
    return script_settle(subject, "steps", &first, why) &&
           settle_other(subject, "same_as", &first, why) &&
           settle_other(subject, "differs_from", &first, why);
}

typedef struct script_run {
    trial *run;
    const char *key;
    script steps;
    int outputs[STEPS_MAX];
    int report;
    int32_t statuses[STEPS_MAX];
    yield *yielded;
} script_run;

static bool read_statuses(script_run *job) {
    return job->run->read(job->run, job->report, 0, job->steps.count, job->statuses);
}

static bool call_script(script_run *job) {
    trial *run = job->run;
    const script *steps = &job->steps;
    run->begin(run, "rng", "script");
    text sent = {0};
    for (int i = 0; i < steps->count; i++) {
        const step *taken = &steps->steps[i];
        text_add(&sent, "%s%s", i > 0 ? " " : "", taken->sent);
        if (taken->generates) {
            view tensor = view_vector(taken->law.type, taken->count);
            job->outputs[i] = run->declare(run, TENSOR_OUTPUT, &tensor, NULL);
        }
    }
    run->set_text(run, "steps", sent.data);
    free(sent.data);
    view report = view_vector(&dtypes[DTYPE_I32], steps->count);
    job->report = run->declare(run, TENSOR_OUTPUT, &report, NULL);
    bool called = run->ask(run) && run->allocate(run) && run->call(run) && read_statuses(job);
    for (int i = 0; called && i < steps->count; i++) {
        if (steps->steps[i].generates && job->statuses[i] != 0) {
            run->excuse(run, job->outputs[i], 0);
        }
    }
    return called;
}

static bool judge_status(const step *taken, int32_t status, trial *run) {
    verdict_compared(run->verdict, 1);
    char got[16];
    snprintf(got, sizeof got, "%d", status);
    finding found = {
        .kind = "wrong-status", .input = taken->spelling, .got = got, .want = taken->expected};
    return step_admits(taken, status, run->on_gpu) ||
           verdict_fail(run->verdict, &found, "the step '%s' gave status %d", taken->spelling,
                        status);
}

static bool check_steps(void *context) {
    script_run *job = context;
    trial *run = job->run;
    yield *yielded = job->yielded;
    bool held = read_statuses(job);
    yielded->count = 0;
    for (int i = 0; held && i < job->steps.count; i++) {
        const step *taken = &job->steps.steps[i];
        held = judge_status(taken, job->statuses[i], run);
        if (held && taken->generates && job->statuses[i] == 0) {
            sample *drawn = &yielded->samples[yielded->count];
            *drawn = (sample){.law = taken->law,
                              .count = taken->count,
                              .values = run->scratch(run, taken->count, taken->law.type->size)};
            snprintf(drawn->origin, SAMPLE_ORIGIN_SIZE, "'%s' of %s", taken->spelling, job->key);
            held = drawn->values != NULL && sample_read(drawn, run, job->outputs[i]);
            yielded->count += step_yields(taken);
        }
    }
    return held;
}

static bool run_script(const test_case *subject, const char *key, trial *run, yield *yielded) {
    script_run job = {.run = run, .key = key, .yielded = yielded};
    problem ignored;
    script_read(subject, key, &job.steps, &ignored);
    return call_script(&job) &&
           judge_call(run, &(call_judge){.check = check_steps, .context = &job, .called = true});
}

static bool compare_with(const test_case *subject, const char *key, const yield *first,
                         trial *run) {
    yield other;
    bool held = run_script(subject, key, run, &other);
    for (int i = 0; held && i < first->count; i++) {
        const sample *left = &first->samples[i];
        held = text_equal(key, "same_as")
                   ? samples_agree(left, &other.samples[i], 0, run, "not-repeatable",
                                   "two scripts that should agree differ")
                   : samples_differ(left, &other.samples[i], run,
                                    "two scripts that should differ agree");
    }
    return held;
}

void check_script(const test_case *subject, trial *run) {
    yield first;
    bool held = run_script(subject, "steps", run, &first);
    if (held && case_has(subject, "same_as")) {
        held = compare_with(subject, "same_as", &first, run);
    }
    if (held && case_has(subject, "differs_from")) {
        compare_with(subject, "differs_from", &first, run);
    }
}
