#include "suites/families/rng/checks.h"

#include "core/number.h"
#include "core/text.h"
#include "suites/families/rng/request.h"
#include "suites/judge.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_MAX = 36, STEP_TEXT_SIZE = 64 };

typedef struct script_step {
    char spelling[STEP_TEXT_SIZE]; /* settled, without the expectation */
    char sent[STEP_TEXT_SIZE];     /* as the target gets it: "seed=5" */
    char expected[STEP_TEXT_SIZE]; /* "0", "0|105", "refused" or "gpu-only" */
    bool generates;
    law law;
    int64_t count;
} script_step;

/* The first step creates the generator. */
typedef struct script {
    script_step steps[STEPS_MAX];
    int count;
} script;

static bool step_admits(const script_step *taken, int32_t status, bool on_gpu) {
    if (text_has_word("refused gpu-only", taken->expected)) {
        bool refuses = !on_gpu || text_equal(taken->expected, "refused");
        /* cuRAND's other statuses tell of a failure, not of a refusal. */
        return refuses ? status >= 103 && status <= 105 : status == 0;
    }
    for (const char *at = taken->expected; *at != '\0';) {
        char *end = NULL;
        if (strtol(at, &end, 10) == status) {
            return true;
        }
        at = end + (*end == '|');
    }
    return false;
}

enum { WORDS_MAX = 4, COUNT_MAX = 1 << 24 };

typedef struct words {
    const char *word[WORDS_MAX + 1];
    int count;
} words;

static const struct setting {
    const char *verb;
    const char *choices; /* of its argument, if that is a word */
    uint64_t largest;    /* of its argument, if that is a number */
} settings[] = {
    {"create", GENERATORS " default quasi unknown", 0},
    {"ordering", ORDERINGS " unknown", 0},
    {"seed", NULL, UINT64_MAX},
    {"offset", NULL, UINT64_MAX},
    {"dimensions", NULL, UINT32_MAX},
    {"destroy", NULL, 0},
    {"version", NULL, 0},
    {0},
};

static bool read_setting(const struct setting *kind, const words *line, script_step *read,
                         problem *why) {
    bool takes_argument = kind->choices != NULL || kind->largest > 0;
    if (line->count != 1 + takes_argument) {
        return problem_set(why, "write '%s%s'", kind->verb,
                           !takes_argument         ? ""
                           : kind->choices != NULL ? " NAME"
                                                   : " NUMBER");
    }
    char argument[32] = "";
    wide_integer number = 0;
    if (kind->choices != NULL) {
        if (!text_has_word(kind->choices, line->word[1])) {
            return text_unknown(why, "name", line->word[1], kind->choices);
        }
        snprintf(argument, sizeof argument, "=%s", line->word[1]);
    } else if (takes_argument) {
        if (!number_parse_integer(line->word[1], 0, kind->largest, &number, why)) {
            return false;
        }
        snprintf(argument, sizeof argument, "=%" PRIu64, (uint64_t)number);
    }
    snprintf(read->sent, STEP_TEXT_SIZE, "%s%s", kind->verb, argument);
    argument[0] = takes_argument ? ' ' : '\0';
    snprintf(read->spelling, STEP_TEXT_SIZE, "%s%s", kind->verb, argument);
    return true;
}

static bool read_generating(law_kind kind, const words *line, script_step *read, problem *why) {
    bool rated = kind == LAW_POISSON;
    if (line->count != 3 + rated) {
        return problem_set(why, "write '%s DTYPE COUNT%s'", line->word[0], rated ? " RATE" : "");
    }
    law *of = &read->law;
    *of = (law){.kind = kind, .type = dtype_find(line->word[1], why), .stddev = 1, .rate = 1};
    wide_integer count = 0;
    if (of->type == NULL || !number_parse_integer(line->word[2], 0, COUNT_MAX, &count, why) ||
        (rated && !number_parse_real(line->word[3], &of->rate, why))) {
        return false;
    }
    if (!law_kind_takes(kind, of->type)) {
        return problem_set(why, "%s does not come in %s", line->word[0], of->type->name);
    }
    if (step_admits(read, 0, true) && !(of->rate > 0 && of->rate <= LAW_RATE_MAX && law_fits(of))) {
        return problem_set(why, "no %s can hold this rate; add '-> refused'", of->type->name);
    }
    char rate[NUMBER_TEXT_SIZE] = "";
    if (rated) {
        number_format_real(of->rate, rate);
    }
    read->generates = true;
    read->count = (int64_t)count;
    snprintf(read->sent, STEP_TEXT_SIZE, "%s%s%.30s", line->word[0], rated ? "=" : "", rate);
    snprintf(read->spelling, STEP_TEXT_SIZE, "%s %s %" PRId64 "%s%.30s", line->word[0],
             of->type->name, read->count, rated ? " " : "", rate);
    return true;
}

static words split(char *line) {
    words found = {.word = {""}};
    char *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); word != NULL && found.count <= WORDS_MAX;
         word = strtok_r(NULL, " ", &rest)) {
        found.word[found.count++] = word;
    }
    return found;
}

static bool read_expected(char *written, script_step *read, problem *why) {
    words found = split(written);
    const char *word = found.word[0];
    bool numbers = word[strspn(word, "0123456789|")] == '\0' && strlen(word) < STEP_TEXT_SIZE &&
                   word[0] != '|' && !text_ends_with(word, "|") && strstr(word, "||") == NULL;
    snprintf(read->expected, STEP_TEXT_SIZE, "%s", word);
    return (found.count == 1 && (numbers || text_has_word("refused gpu-only", word))) ||
           problem_set(why, "after '->' write a status, several as in 0|105, refused or gpu-only");
}

static bool read_step(char *line, script_step *read, problem *why) {
    *read = (script_step){.expected = "0"};
    char *arrow = strstr(line, "->");
    if (arrow != NULL) {
        *arrow = '\0';
        if (!read_expected(arrow + 2, read, why)) {
            return false;
        }
    }
    words found = split(line);
    for (const struct setting *kind = settings; kind->verb != NULL; kind++) {
        if (text_equal(found.word[0], kind->verb)) {
            return read_setting(kind, &found, read, why);
        }
    }
    law_kind kind = law_kind_find(found.word[0]);
    return kind != LAW_KIND_COUNT
               ? read_generating(kind, &found, read, why)
               : text_unknown(why, "step", found.word[0],
                              "create ordering seed offset dimensions destroy version raw uniform "
                              "normal lognormal poisson");
}

/* Reads a key of the case. Unless it begins with `create`, a step that creates the case's
 * generator is put first. */
static bool script_read(const test_case *subject, const char *key, script *read, problem *why) {
    const char *written = case_text(subject, key);
    char *lines = text_starts_with(written, "create ")
                      ? text_copy(written)
                      : text_format("create %s\n%s", case_text(subject, "generator"), written);
    char *rest = NULL;
    bool held = true;
    read->count = 0;
    for (char *line = strtok_r(lines, "\n", &rest); held && line != NULL;
         line = strtok_r(NULL, "\n", &rest)) {
        char *shown = text_copy(line);
        held = read->count < STEPS_MAX
                   ? read_step(line, &read->steps[read->count++], why) ||
                         problem_prefix(why, "in the step '%.100s': ", shown)
                   : problem_set(why, "a script has at most %d steps; split it", STEPS_MAX - 1);
        free(shown);
    }
    free(lines);
    why->subject = held ? NULL : key;
    return held;
}

/* Reads a key and respells it. */
static bool script_settle(test_case *subject, const char *key, script *read, problem *why) {
    if (!script_read(subject, key, read, why)) {
        return false;
    }
    text lines = {0};
    for (int i = !text_starts_with(case_text(subject, key), "create "); i < read->count; i++) {
        const script_step *taken = &read->steps[i];
        bool usual = text_equal(taken->expected, "0");
        text_add(&lines, "%s%s%s%s", lines.length > 0 ? "\n" : "", taken->spelling,
                 usual ? "" : " -> ", usual ? "" : taken->expected);
    }
    char *settled = text_take(&lines);
    case_set(subject, key, "%s", settled);
    free(settled);
    return true;
}

/* Whether the step must succeed and fill an output. Scripts are compared by these steps alone. */
static bool step_yields(const script_step *taken) {
    return taken->generates && text_equal(taken->expected, "0");
}

typedef struct yield {
    sample samples[STEPS_MAX];
    int count;
} yield;

/* Steps on to the next step that yields; NULL at the end. */
static const script_step *next_yielding(const script *of, int *index) {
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
        const script_step *left = next_yielding(first, &i);
        const script_step *right = next_yielding(&other, &j);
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
        const script_step *taken = &steps->steps[i];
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

static bool judge_status(const script_step *taken, int32_t status, trial *run) {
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
        const script_step *taken = &job->steps.steps[i];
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
