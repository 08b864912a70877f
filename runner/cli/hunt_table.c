#include "runner/cli/hunt_table.h"

#include "core/number.h"
#include "suites/engines/accuracy/points.h"
#include "suites/engines/hunt/hunt.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct listing {
    const function_request *asked;
    const hunt_state *state;
    char *inputs[POINT_FAILURE_COUNT + HUNT_WORST_KEPT + 1];
    size_t count;
} listing;

/* Prints a row up to its comment, unless the input has one already. */
static bool start_row(listing *rows, const point *at) {
    const function_request *asked = rows->asked;
    char *input = operands_format(asked->function->inputs, asked->type, at);
    for (size_t i = 0; i < rows->count; i++) {
        if (text_equal(rows->inputs[i], input)) {
            free(input);
            return false;
        }
    }
    rows->inputs[rows->count++] = input;
    printf("  - {op: %s, dtype: %s, values: [%s], size: %d", asked->function->name,
           asked->type->name, input, HUNT_REPLAY_SIZE);
    if (rows->state->limit != DEFAULT_ULP_LIMIT) {
        char limit[NUMBER_TEXT_SIZE];
        printf(", ulp: %s", number_format_real(rows->state->limit, limit));
    }
    printf("}  # ");
    return true;
}

static void print_find(listing *rows, const hunt_find *find, point_failure failure) {
    if (!find->found || !start_row(rows, &find->at)) {
        return;
    }
    const function_request *asked = rows->asked;
    char *got = operands_format(asked->function->results, asked->type, &find->got);
    char *want = operands_format(asked->function->results, asked->type, &find->want);
    if (failure > POINT_INACCURATE) {
        printf("%s", point_failure_name(failure));
    } else {
        printf("%.6g ULP", find->error);
    }
    printf(": got %s, want %s\n", got, want);
    free(got);
    free(want);
}

void hunt_print_table(const function_request *asked, const hunt_state *state,
                      const point *culprit) {
    if (culprit == NULL && !hunt_has_begun(state)) {
        return;
    }
    listing rows = {.asked = asked, .state = state};
    printf("family: %s\ncases:\n", asked->kin->name);
    if (culprit != NULL && start_row(&rows, culprit)) {
        puts(asked->failure);
    }
    for (point_failure failure = POINT_INACCURATE + 1; failure < POINT_FAILURE_COUNT; failure++) {
        print_find(&rows, &state->failed[failure], failure);
    }
    for (int i = 0; i < HUNT_WORST_KEPT; i++) {
        print_find(&rows, &state->worst[i], POINT_HELD);
    }
    /* A point that breaks a vendor's bound need not be among those furthest from the truth. */
    print_find(&rows, &state->failed[POINT_INACCURATE], POINT_INACCURATE);
    for (size_t i = 0; i < rows.count; i++) {
        free(rows.inputs[i]);
    }
}

void hunt_print_summary(const function_request *asked, const hunt_state *state, outcome ending) {
    const char *word = ending == OUTCOME_FINDINGS || hunt_found_failure(state) ? "FAIL"
                       : ending == OUTCOME_HELD                                ? "PASS"
                                                                               : "INTERRUPTED";
    const char *fatal = ending == OUTCOME_FINDINGS ? asked->failure : NULL;
    if (!hunt_has_begun(state)) {
        printf("# %s: %s in the first call\n", word, fatal != NULL ? fatal : "still");
        return;
    }
    printf("# screened %" PRIu64 " points on the %s in %.2f s, %.3g a second; MPFR audited %" PRIu64
           "\n",
           state->screened, state->screened_on_gpu ? "GPU" : "CPU", state->seconds,
           (double)state->screened / state->seconds, state->audited);
    if (state->skipped_subnormals) {
        puts("# subnormal inputs and results were not screened, since the target may flush them");
    }
    bool exhaustive =
        state->screened > 0 && state->screened == hunt_input_count(asked->function, asked->type);
    printf("# %s: worst error %.6g ULP%s, %s; the limit is %s", word, hunt_worst(state)->error,
           asked->function->accuracy == ACCURACY_NORM ? " of the larger part" : "",
           exhaustive ? "exhaustive" : "a lower bound", state->limit_text);
    const char *separator = "; found:";
    for (point_failure failure = POINT_INACCURATE; failure < POINT_FAILURE_COUNT; failure++) {
        if (state->failed[failure].found) {
            printf("%s %s", separator, point_failure_name(failure));
            separator = ",";
        }
    }
    if (fatal != NULL) {
        printf("%s %s", separator, fatal);
    }
    putchar('\n');
}
