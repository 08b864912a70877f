#include "runner/cli/culprit.h"

#include "runner/supervisor/interrupt.h"
#include "suites/engines/accuracy/points.h"

#include <math.h>
#include <stdlib.h>

static const double hurried_timeout = 5;

typedef struct inquiry {
    const function_request *failed;
    range_question *about;
    const void *context;
    uint64_t seed;
} inquiry;

function_request culprit_probe(const function_request *failed) {
    function_request probe = *failed;
    if (function_request_timed_out(failed)) {
        probe.timeout = fmin(failed->timeout, hurried_timeout);
    }
    return probe;
}

static bool fails_alike(const inquiry *asking, function_request probe, int64_t first,
                        int64_t count) {
    if (interrupt_arrived()) {
        return false;
    }
    json_t *answer = NULL;
    problem ignored;
    function_request_ask(&probe, asking->about(asking->context, first, count), asking->seed,
                         &answer, &ignored);
    json_decref(answer);
    return text_equal(probe.failure, asking->failed->failure);
}

/* A fault that goes by the length of a call is no input's doing. */
static bool spares_another(const inquiry *asking, int64_t culprit, int64_t count) {
    bool spared = false;
    for (int64_t step = 1; !spared && step < 8; step++) {
        int64_t other = (culprit + (step * count + 7) / 8) % count;
        spared = other != culprit && !fails_alike(asking, culprit_probe(asking->failed), other, 1);
    }
    return spared;
}

int64_t culprit_find(const function_request *failed, range_question *about, const void *context,
                     int64_t count, uint64_t seed) {
    inquiry asking = {failed, about, context, seed};
    int64_t first = 0;
    for (int64_t left = count; left > 1;) {
        int64_t half = left / 2;
        bool in_first_half = fails_alike(&asking, culprit_probe(failed), first, half);
        first += in_first_half ? 0 : half;
        left = in_first_half ? half : left - half;
    }
    /* Under the user's own timeout, since a target that is only slow fails every hurried probe. */
    bool guilty = fails_alike(&asking, *failed, first, 1) && spares_another(&asking, first, count);
    return guilty && !interrupt_arrived() ? first : -1;
}

void culprit_blame(const function_request *failed, const point *culprit, problem *why) {
    char *input = operands_format(failed->function->inputs, failed->type, culprit);
    problem_prefix(why, "at the input %s, ", input);
    free(input);
}
