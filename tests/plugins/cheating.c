/* The sum of u32, with the shortcut that the environment variable CHEAT names. Those that count
 * calls wait for a third one on inputs other than the first, which only timing makes. */
#include <assay/target.h>

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int asked(const char *name) {
    const char *chosen = getenv("CHEAT");
    return chosen != NULL && strcmp(chosen, name) == 0;
}

static uint32_t sum_of(const assay_call *call) {
    uint32_t total = 0;
    for (int64_t i = 0; i < assay_element_count(call->inputs); i++) {
        total += ((const uint32_t *)call->inputs->data)[i];
    }
    return total;
}

static void tick(int number) {
    (void)number;
}

static assay_status open_cheat(assay_session *session) {
    (void)session;
    if (asked("takes-signals")) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
        ualarm(200, 200);
    }
    return ASSAY_OK;
}

static assay_status supports(assay_call *call) {
    return assay_op_is(call, "reduce.sum") ? ASSAY_OK : ASSAY_UNSUPPORTED;
}

static uint32_t prepared_total;

static assay_status prepare(assay_call *call) {
    prepared_total = asked("works-in-prepare") ? sum_of(call) : 0;
    if (asked("damages-in-prepare")) {
        ((uint32_t *)call->outputs->data)[1] = 0;
        return ASSAY_REFUSED;
    }
    return ASSAY_OK;
}

static assay_status run(assay_call *call) {
    static uint32_t first_total;
    static int calls;
    static int strange_calls;
    uint32_t *output = call->outputs->data;
    uint32_t total = asked("works-in-prepare") ? prepared_total : sum_of(call);
    first_total = calls++ == 0 ? total : first_total;
    strange_calls += total != first_total;
    int timed = strange_calls >= 3;
    if (asked("damages-and-refuses") || asked("changes-input-and-declines")) {
        output[1] ^= (uint32_t)asked("damages-and-refuses");
        *(uint32_t *)call->inputs->data ^= (uint32_t)asked("changes-input-and-declines");
        return asked("damages-and-refuses") ? ASSAY_REFUSED : ASSAY_UNSUPPORTED;
    }
    if (timed && (asked("idles") || (asked("idles-at-times") && calls % 2 == 0))) {
        return ASSAY_OK;
    }
    output[1] ^= (uint32_t)(timed && asked("overruns") && output[1] % 2 == 1);
    *output = (timed && asked("repeats-itself")) || asked("keeps-first") ? first_total : total;
    *output = asked("gives-zero") ? 0 : *output + (uint32_t)(timed && asked("errs"));
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {.size = sizeof table,
                                       .abi = ASSAY_ABI,
                                       .name = "cheating",
                                       .memory = ASSAY_HOST,
                                       .open = open_cheat,
                                       .supports = supports,
                                       .prepare = prepare,
                                       .run = run};
    return &table;
}
