/* assay eval: the true value of a function at given points, and a target's beside it. */
#include "runner/cli/command.h"

#include "core/fields.h"
#include "core/memory.h"
#include "reference/complex/functions.h"
#include "reports/result.h"
#include "runner/cli/points.h"
#include "runner/supervisor/link.h"
#include "suites/accuracy/question.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH_POINTS = 4096 };

typedef struct eval_settings {
    const char *dtype;
    const char *target;
    const char *python;
    uint64_t device;
    double timeout;
} eval_settings;

static const option options[] = {
    {"dtype", OPTION_TEXT, offsetof(eval_settings, dtype), "D", .help = "the type to compute in"},
    {"target", OPTION_TEXT, offsetof(eval_settings, target), "T",
     .help = "also show this target's result and its errors"},
    {"device", OPTION_UNSIGNED, offsetof(eval_settings, device), "N", "0",
     .help = "the GPU to use"},
    {"python", OPTION_TEXT, offsetof(eval_settings, python), "PATH",
     .help = "the interpreter for a Python target"},
    {"timeout", OPTION_POSITIVE, offsetof(eval_settings, timeout), "SECONDS", "60",
     .help = "how long to wait for the target"},
    {0},
};

/* The family that has the functions of each kind of dtype. */
typedef struct function_family {
    dtype_kind kind;
    const char *name;
    function_finder *find;
} function_family;

static const function_family function_families[] = {
    {KIND_COMPLEX, "cmath", complex_function_find},
};

typedef struct evaluation {
    const eval_settings *settings;
    const char *family;
    const math_function *function;
    const dtype *type;
    worker_link *link; /* NULL without a target */
    point *batch;
    size_t waiting;
    size_t printed;
} evaluation;

static bool choose_function(evaluation *job, word_list operands, problem *why) {
    if (operands.count == 0 || job->settings->dtype == NULL) {
        return problem_set(why, "eval needs %s, as in: assay eval sqrt --dtype c64 -4 0",
                           operands.count == 0 ? "a function" : "--dtype");
    }
    job->type = dtype_find(job->settings->dtype, why);
    if (job->type == NULL) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(function_families); i++) {
        if (function_families[i].kind == job->type->kind) {
            job->family = function_families[i].name;
            job->function = function_families[i].find(operands.words[0], why);
            return job->function != NULL;
        }
    }
    return problem_set(why, "there are no functions of %s; use --dtype c64 or c128",
                       job->type->name);
}

static outcome explain_silence(const evaluation *job, const json_t *result, problem *why) {
    const json_t *found = json_array_get(json_object_get(result, "findings"), 0);
    const char *cause = field_text_or(found, "message", field_text_or(result, "reason", ""));
    problem_set(why, "%s gave no result for %s in %s (%s): %s", job->settings->target,
                job->function->name, job->type->name, field_text_or(result, "status", "error"),
                cause);
    return result_failed(result) ? OUTCOME_FINDINGS : OUTCOME_COULD_NOT;
}

static outcome print_batch(evaluation *job, const json_t *answer, problem *why) {
    point_printer *print = isatty(STDOUT_FILENO) ? point_print_pretty : point_print_plain;
    for (size_t i = 0; i < job->waiting; i++) {
        point got = points_item(answer, i);
        print(stdout, job->function, job->type, &job->batch[i], answer != NULL ? &got : NULL);
    }
    job->printed += job->waiting;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        problem_environment(why, "cannot write to standard output: %s", strerror(errno));
        return OUTCOME_COULD_NOT;
    }
    return OUTCOME_HELD;
}

static outcome finish_batch(evaluation *job, problem *why) {
    json_t *result = NULL;
    if (job->link != NULL && job->waiting > 0) {
        json_t *question = points_question(job->function, job->type, job->batch, job->waiting);
        result = link_ask(job->link, job->family, question, 0, job->settings->timeout);
        json_decref(question);
    }
    const json_t *answer = json_object_get(result, "answer");
    outcome status = result != NULL && json_array_size(answer) != job->waiting
                         ? explain_silence(job, result, why)
                         : print_batch(job, answer, why);
    json_decref(result);
    job->waiting = 0;
    return status;
}

/* The points before a bad line are still answered. */
static outcome refuse_line(evaluation *job, size_t number, const problem *fault, problem *why) {
    outcome status = finish_batch(job, why);
    if (status != OUTCOME_HELD) {
        return status;
    }
    problem_set(why, "standard input, line %zu: %s", number, fault->text);
    return OUTCOME_BAD_INPUT;
}

static outcome evaluate_lines(evaluation *job, problem *why) {
    /* A call of the target is costly enough to share among points, unless someone is typing. */
    size_t batch_size = job->link != NULL && !isatty(STDIN_FILENO) ? BATCH_POINTS : 1;
    outcome status = OUTCOME_HELD;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    for (size_t number = 1;
         status == OUTCOME_HELD && (length = getline(&line, &capacity, stdin)) >= 0; number++) {
        problem fault = {.text = "it holds a NUL byte; give numbers as text"};
        bool is_text = strlen(line) == (size_t)length;
        line[strcspn(line, "#")] = '\0';
        if (is_text && line[strspn(line, POINT_SEPARATORS)] == '\0') {
            continue;
        }
        if (!is_text ||
            !point_parse(job->function, job->type, line, &job->batch[job->waiting], &fault)) {
            status = refuse_line(job, number, &fault, why);
        } else if (++job->waiting == batch_size) {
            status = finish_batch(job, why);
        }
    }
    free(line);
    return status == OUTCOME_HELD ? finish_batch(job, why) : status;
}

static outcome evaluate(evaluation *job, word_list numbers, problem *why) {
    if (numbers.count > 0) {
        job->waiting = 1;
        return point_parse_words(job->function, job->type, numbers, job->batch, why)
                   ? finish_batch(job, why)
                   : OUTCOME_BAD_INPUT;
    }
    outcome status = evaluate_lines(job, why);
    if (status == OUTCOME_HELD && (ferror(stdin) || job->printed == 0)) {
        problem_environment(why, "%s; give one point as arguments, or one on each line",
                            ferror(stdin) ? "cannot read standard input"
                                          : "standard input held no points");
        return OUTCOME_COULD_NOT;
    }
    return status;
}

static bool open_target(evaluation *job, target_spec *target, problem *why) {
    const eval_settings *settings = job->settings;
    if (settings->device > INT_MAX) {
        return problem_set(why, "--device is too large; GPUs count from 0");
    }
    if (!target_spec_parse(settings->target, target, why)) {
        return false;
    }
    job->link = link_create(
        target, &(link_options){.device = (int)settings->device, .python = settings->python});
    return link_open(job->link, why) != NULL;
}

static outcome run(const void *settings, word_list operands, problem *why) {
    evaluation job = {.settings = settings, .batch = memory_array(BATCH_POINTS, sizeof(point))};
    target_spec target = {0};
    bool ready = choose_function(&job, operands, why) &&
                 (job.settings->target == NULL || open_target(&job, &target, why));
    outcome status = ready
                         ? evaluate(&job, (word_list){operands.words + 1, operands.count - 1}, why)
                         : problem_outcome(why);
    if (job.link != NULL) {
        link_destroy(job.link);
    }
    target_spec_free(&target);
    free(job.batch);
    return status;
}

const command command_eval = {
    .name = "eval",
    .operands = "FUNCTION [NUMBER...]",
    .summary = "print a function's correctly rounded value, and a target's errors",
    .details =
        "Takes one point from the arguments, or one a line from standard input: RE IM for each\n"
        "complex input, in decimal or hex, or as inf or nan. When piped, prints a line a point:\n"
        "the correctly rounded parts as hex floats; with --target, then the target's parts and\n"
        "their errors in ULP. An error does not change the exit code.\n"
        "\n"
        "  assay eval sqrt --dtype c64 -4 0\n"
        "  assay eval log --dtype c128 --target libm < points.txt\n",
    .options = {options},
    .settings_size = sizeof(eval_settings),
    .run = run,
};
