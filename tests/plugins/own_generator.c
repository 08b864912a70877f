/* A user's plugin with a generator of its own, SplitMix64. The option `flaw=NAME` spoils it,
 * and with `log=PATH` each process and each call adds a line to that file. */
#include <assay/target.h>

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct splitmix {
    const char *flaw;
    uint64_t seed;
    uint64_t position;
} splitmix;

static const char *log_path;

static void note(const char *event) {
    FILE *log = log_path != NULL ? fopen(log_path, "a") : NULL;
    if (log != NULL) {
        fprintf(log, "%s\n", event);
        fclose(log);
    }
}

static int has_flaw(const splitmix *state, const char *name) {
    return strcmp(state->flaw, name) == 0;
}

static uint64_t mixed(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

static uint64_t next_word(splitmix *state) {
    uint64_t position = state->position++;
    position %= has_flaw(state, "short-period") ? 1U << 18 : UINT64_MAX;
    return mixed(mixed(state->seed) + position * 0x9e3779b97f4a7c15U);
}

static double real_attribute(const assay_call *call, const char *name, double fallback) {
    const assay_attribute *found = assay_attribute_find(call, name);
    return found != NULL ? *(const double *)found->value : fallback;
}

static uint64_t integer_attribute(const assay_call *call, const char *name) {
    const assay_attribute *found = assay_attribute_find(call, name);
    return found != NULL ? *(const uint64_t *)found->value : 0;
}

static double value_of(const assay_call *call, const splitmix *state, uint64_t word) {
    if (assay_op_is(call, "rng.uniform")) {
        return (double)(word >> 40) * 0x1p-24;
    }
    double radius = sqrt(-2 * log(((double)(word >> 32) + 0.5) * 0x1p-32));
    double normal = radius * cos(2 * M_PI * (double)(uint32_t)word * 0x1p-32);
    if (assay_op_is(call, "rng.poisson")) {
        double rate = real_attribute(call, "rate", 1);
        return fmin(round(rate + sqrt(rate) * normal),
                    has_flaw(state, "32-bit-counts") ? UINT32_MAX : INFINITY);
    }
    double stddev = real_attribute(call, "stddev", 1) * (has_flaw(state, "narrow") ? 0.98 : 1);
    double value = real_attribute(call, "mean", 0) + stddev * normal;
    return assay_op_is(call, "rng.lognormal") ? exp(value) : value;
}

static void fill(const assay_call *call, splitmix *state, const assay_tensor *output) {
    for (int64_t i = 0; i < output->shape[0] - has_flaw(state, "one-short"); i++) {
        uint64_t word = next_word(state);
        if (output->dtype.code == ASSAY_UINT) {
            word = has_flaw(state, "word-twice") ? (word >> 32) * 0x100000001U : word;
            ((uint64_t *)output->data)[i] = word | (uint64_t)has_flaw(state, "stuck-bit");
        } else if (output->dtype.bits == 32) {
            ((float *)output->data)[i] = (float)value_of(call, state, word);
        } else {
            ((double *)output->data)[i] = value_of(call, state, word);
        }
    }
}

static assay_status run(assay_call *call) {
    splitmix state = {.flaw = call->state,
                      .seed = integer_attribute(call, "seed"),
                      .position = integer_attribute(call, "offset")};
    note(call->op);
    static uint64_t first_seed;
    first_seed = first_seed != 0 ? first_seed : state.seed;
    state.seed += has_flaw(&state, "keeps-first-seed") ? first_seed : 0;
    state.seed += has_flaw(&state, "process-id") ? (uint64_t)getpid() : 0;
    state.seed = has_flaw(&state, "no-seed") ? 1 : state.seed;
    state.position = has_flaw(&state, "no-offset") ? 0 : state.position;
    state.seed &= has_flaw(&state, "32-bit-seed") ? UINT32_MAX : UINT64_MAX;
    state.position &= has_flaw(&state, "32-bit-offset") ? UINT32_MAX : UINT64_MAX;
    for (int32_t i = 0; i < call->output_count; i++) {
        fill(call, &state, &call->outputs[i]);
        state.position += (uint64_t)has_flaw(&state, "gap-after-call");
        state.position -= (uint64_t)has_flaw(&state, "last-value-again");
        state.position = has_flaw(&state, "no-advance") ? 0 : state.position;
    }
    return ASSAY_OK;
}

static assay_status supports(assay_call *call) {
    const assay_tensor *output = &call->outputs[0];
    int offered = assay_op_is(call, "rng.raw") ? assay_dtype_is(output, ASSAY_UINT, 64)
                                               : output->dtype.code == ASSAY_FLOAT;
    if (!offered || (assay_op_is(call, "rng.poisson") && real_attribute(call, "rate", 1) < 1000)) {
        return ASSAY_UNSUPPORTED;
    }
    assay_promise(call, "range=closed-open normal_from=1000");
    return strcmp(call->state, "no-promises") == 0
               ? ASSAY_OK
               : assay_promise(call, "seed=yes offset=yes split=yes");
}

static assay_status open_plugin(assay_session *session) {
    const char *value = strchr(session->options, '=');
    session->state = strdup(value != NULL ? value + 1 : "");
    log_path = strncmp(session->options, "log=", 4) == 0 ? session->state : NULL;
    note("opened");
    return session->state != NULL ? ASSAY_OK : ASSAY_UNAVAILABLE;
}

static void close_plugin(void *flaw) {
    if (strcmp(flaw, "aborts-in-close") == 0) {
        abort();
    }
    free(flaw);
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {
        .size = sizeof table,
        .abi = ASSAY_ABI,
        .name = "splitmix",
        .memory = ASSAY_HOST,
        .families = "rng",
        .attributes = "seed offset calls mean stddev rate",
        .open = open_plugin,
        .close = close_plugin,
        .supports = supports,
        .run = run,
    };
    return &table;
}
