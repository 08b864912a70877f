/* assay hunt: the worst error of one function of one target. */
#include "runner/cli/command.h"

#include "core/memory.h"
#include "core/number.h"
#include "runner/cli/function_request.h"
#include "runner/tables/catalog.h"
#include "suites/accuracy/operands.h"
#include "suites/accuracy/question.h"
#include "suites/accuracy/values.h"
#include "suites/hunt/hunt.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXAMPLE "hunt sin --dtype f32 --target libm"

static const double default_seconds = 10;
static const double slice_seconds = 1;

typedef struct hunt_settings {
    function_settings function;
    double seconds;
    double points;
    double ulp;
    uint64_t seed;
    bool exhaustive;
} hunt_settings;

static const option options[] = {
    {"seconds", OPTION_POSITIVE, offsetof(hunt_settings, seconds), "S",
     .help = "stop after this long (default 10, or when every input has been tried)"},
    {"points", OPTION_POSITIVE, offsetof(hunt_settings, points), "N",
     .help = "stop after this many points, which makes a search repeatable"},
    {"exhaustive", OPTION_FLAG, offsetof(hunt_settings, exhaustive),
     .help = "try every input however long it takes, or refuse"},
    {"ulp", OPTION_POSITIVE, offsetof(hunt_settings, ulp), "LIMIT", "10",
     .help = "the largest error allowed, unless the target promises less"},
    {"promise", OPTION_LIST, offsetof(hunt_settings, function.promises), "NAME=VALUE",
     .help = "declare a promise on the target's behalf, such as subnormals=flush"},
    {"seed", OPTION_UNSIGNED, offsetof(hunt_settings, seed), "N", "1", .help = "of the search"},
    {0},
};

typedef struct pursuit {
    function_request asked;
    uint64_t inputs; /* 0 if they cannot all be tried */
    double seconds;  /* when to stop; either may be infinite */
    double points;
    point *starts;
    size_t start_count;
    bool interrupted;
    hunt_state state;
} pursuit;

static bool set_goal(pursuit *job, const hunt_settings *settings, size_t operands, problem *why) {
    const function_request *asked = &job->asked;
    if (settings->function.target == NULL || operands > 1) {
        return problem_set(why, "give one function and --target, as in: assay " EXAMPLE);
    }
    if (asked->function->accuracy == ACCURACY_EXACT) {
        return problem_set(why,
                           "%s rounds nothing, so it has no worst error; use `assay run cmath`",
                           asked->function->name);
    }
    job->inputs = hunt_input_count(asked->function, asked->type);
    if (settings->exhaustive && job->inputs == 0) {
        return problem_set(why, "%s in %s has too many inputs for --exhaustive; use --seconds",
                           asked->function->name, asked->type->name);
    }
    job->points = settings->points > 0 && !settings->exhaustive ? settings->points : INFINITY;
    job->points = job->inputs > 0 ? fmin(job->points, (double)job->inputs) : job->points;
    job->seconds = isinf(job->points) ? default_seconds : INFINITY;
    job->seconds =
        settings->seconds > 0 && !settings->exhaustive ? settings->seconds : job->seconds;
    job->state.limit = settings->ulp;
    return true;
}

/* The `values` that the bundled tables have for this function. */
static bool load_starts(pursuit *job, problem *why) {
    const function_request *asked = &job->asked;
    const char *suite = asked->kin->name;
    case_list list = {0};
    bool loaded = catalog_load(&list, (word_list){&suite, 1}, why);
    for (size_t i = 0; loaded && i < list.count; i++) {
        const test_case *row = &list.cases[i].subject;
        size_t count = (size_t)point_values_count(row, asked->function);
        if (count > 0 && row->type == asked->type && text_equal(row->op, asked->function->name)) {
            job->starts = memory_resize(job->starts, job->start_count + count, sizeof(point));
            point_values_load(row, asked->function, job->starts + job->start_count);
            job->start_count += count;
        }
    }
    case_list_free(&list);
    return loaded;
}

static double share_done(const pursuit *job) {
    return fmax(job->state.seconds / job->seconds, (double)job->state.screened / job->points);
}

/* A terminal gets one line that is rewritten, and a log gets a line for each tenth. */
static void show_progress(const pursuit *job, double before) {
    bool terminal = isatty(STDERR_FILENO);
    double done = share_done(job);
    if (done < 1 && (terminal || floor(10 * done) > floor(10 * before))) {
        fprintf(stderr, "%s%3.0f%%  %.3g points, worst so far %.6g ULP%s", terminal ? "\r" : "",
                100 * done, (double)job->state.screened, hunt_worst(&job->state)->error,
                terminal ? "\033[K" : "\n");
    }
}

static void do_nothing(int number) {
    (void)number;
}

/* The first of these signals only ends the hunt after its slice, so that its finds are printed. */
static void defer_interrupts(void) {
    struct sigaction once = {.sa_handler = do_nothing, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
}

static bool has_arrived(int number) {
    struct sigaction now;
    return sigaction(number, NULL, &now) == 0 && now.sa_handler != do_nothing;
}

static outcome pursue(pursuit *job, uint64_t seed, problem *why) {
    const function_request *asked = &job->asked;
    outcome status = OUTCOME_HELD;
    defer_interrupts();
    while (status == OUTCOME_HELD && share_done(job) < 1 && !job->interrupted) {
        double before = share_done(job);
        json_t *question =
            points_question(asked->function, asked->type, job->starts, job->start_count);
        hunt_question(question, &job->state, fmin(slice_seconds, job->seconds - job->state.seconds),
                      job->points);
        json_t *answer = NULL;
        status = function_request_ask(asked, question, seed, &answer, why);
        if (status == OUTCOME_HELD && !hunt_state_from_json(answer, &job->state)) {
            problem_environment(why, "the worker is from another build of assay");
            status = OUTCOME_COULD_NOT;
        }
        json_decref(answer);
        show_progress(job, before);
        job->interrupted = share_done(job) < 1 && (has_arrived(SIGINT) || has_arrived(SIGTERM));
    }
    fputs(isatty(STDERR_FILENO) ? "\r\033[K" : "", stderr);
    return status;
}

static void print_row(const pursuit *job, const hunt_find *find, const char *kind) {
    const function_request *asked = &job->asked;
    char *input = operands_format(asked->function->inputs, asked->type, &find->at);
    char *got = operands_format(asked->function->results, asked->type, &find->got);
    char *want = operands_format(asked->function->results, asked->type, &find->want);
    printf("  - {op: %s, dtype: %s, values: [%s]", asked->function->name, asked->type->name, input);
    if (job->state.limit != DEFAULT_ULP_LIMIT) {
        char limit[NUMBER_TEXT_SIZE];
        printf(", ulp: %s", number_format_real(job->state.limit, limit));
    }
    printf("}  # ");
    if (kind != NULL) {
        printf("%s", kind);
    } else {
        printf("%.6g ULP", find->error);
    }
    printf(": got %s, want %s\n", got, want);
    free(input);
    free(got);
    free(want);
}

static void print_table(const pursuit *job) {
    const hunt_state *state = &job->state;
    printf("family: %s\ncases:\n", job->asked.kin->name);
    for (point_failure failure = POINT_INACCURATE + 1; failure < POINT_FAILURE_COUNT; failure++) {
        if (state->failed[failure].found) {
            print_row(job, &state->failed[failure], point_failure_name(failure));
        }
    }
    /* A point that breaks a vendor's bound need not be among those furthest from the truth. */
    const hunt_find *inaccurate = &state->failed[POINT_INACCURATE];
    bool shown = !inaccurate->found;
    for (int i = 0; i < HUNT_WORST_KEPT && state->worst[i].found; i++) {
        print_row(job, &state->worst[i], NULL);
        shown = shown || state->worst[i].error == inaccurate->error;
    }
    if (!shown) {
        print_row(job, inaccurate, NULL);
    }
}

static void print_summary(const pursuit *job) {
    const hunt_state *state = &job->state;
    printf("# screened %" PRIu64 " points on the %s in %.2f s, %.3g a second; MPFR audited %" PRIu64
           "\n",
           state->screened, state->screened_on_gpu ? "GPU" : "CPU", state->seconds,
           (double)state->screened / state->seconds, state->audited);
    if (state->skipped_subnormals) {
        puts("# subnormal inputs and results were not screened, since the target may flush them");
    }
    printf("# %s: worst error %.6g ULP%s, %s; the limit is %s\n",
           hunt_found_failure(state) ? "FAIL"
           : job->interrupted        ? "INTERRUPTED"
                                     : "PASS",
           hunt_worst(state)->error,
           job->asked.function->accuracy == ACCURACY_NORM ? " of the larger part" : "",
           state->screened == job->inputs ? "exhaustive" : "a lower bound", state->limit_text);
}

static outcome hunt_and_report(pursuit *job, uint64_t seed, problem *why) {
    outcome status = pursue(job, seed, why);
    /* What was found before a crash is still true. */
    if (status == OUTCOME_COULD_NOT || job->state.rounds == 0) {
        return status;
    }
    print_table(job);
    if (status == OUTCOME_HELD) {
        print_summary(job);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        problem_environment(why, "cannot write to standard output: %s", strerror(errno));
        return OUTCOME_COULD_NOT;
    }
    if (status == OUTCOME_HELD && job->interrupted) {
        problem_environment(why, "interrupted %.0f%% of the way through", 100 * share_done(job));
        status = OUTCOME_COULD_NOT;
    }
    return hunt_found_failure(&job->state) ? OUTCOME_FINDINGS : status;
}

static outcome run(const void *given, word_list operands, problem *why) {
    const hunt_settings *settings = given;
    pursuit *job = memory_array(1, sizeof *job);
    bool ready = function_request_open(&job->asked, &settings->function, operands, EXAMPLE, why) &&
                 set_goal(job, settings, operands.count, why) && load_starts(job, why);
    outcome status = ready ? hunt_and_report(job, settings->seed, why) : problem_outcome(why);
    function_request_close(&job->asked);
    free(job->starts);
    free(job);
    return status;
}

const command command_hunt = {
    .name = "hunt",
    .operands = "FUNCTION",
    .summary = "Search for the input where a target's function is worst",
    .details =
        "Tries every input of a function of one f16, bf16 or f32; otherwise searches, and the\n"
        "result is a lower bound. Prints the worst inputs as a table that `assay run` takes.\n"
        "\n"
        "  assay hunt sin --dtype f32 --target cudamath\n"
        "  assay hunt log --dtype c64 --target thrust --seconds 5 > worst.yaml\n",
    .options = {function_options, options},
    .settings_size = sizeof(hunt_settings),
    .run = run,
};
