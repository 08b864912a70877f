#include "suites/families/rng/request.h"

#include "core/text.h"
#include "suites/judge.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

request request_of(const test_case *subject, uint64_t input_seed) {
    return (request){
        .law = {.kind = law_kind_find(subject->op),
                .type = subject->type,
                .mean = case_real(subject, "mean"),
                .stddev = case_real(subject, "stddev"),
                .rate = case_real(subject, "rate")},
        .generator = case_has(subject, "generator") ? case_text(subject, "generator") : NULL,
        .ordering = case_text(subject, "ordering"),
        .quasi = text_has_word(QUASI_GENERATORS, case_text(subject, "generator")),
        .seed = case_has(subject, "seed") ? case_unsigned(subject, "seed") : input_seed >> 1,
        .offset = case_count(subject, "offset"),
        .size = case_count(subject, "size"),
        .dimensions = case_count(subject, "dimensions"),
    };
}

static void set_integer(trial *run, const char *name, int64_t value, int64_t fallback) {
    if (value != fallback) {
        run->set_integers(run, name, &value, 1);
    }
}

static void set_real(trial *run, const char *name, double value, double fallback) {
    if (value != fallback) {
        run->set_reals(run, name, &value, 1);
    }
}

static int output_count(const request *asked) {
    return asked->piece_count > 0 ? asked->piece_count : 1;
}

static int64_t output_size(const request *asked, int output) {
    return asked->piece_count > 0 ? asked->pieces[output] : asked->size;
}

static bool ask(const request *asked, trial *run, int *outputs) {
    run->begin(run, "rng", law_kind_name(asked->law.kind));
    for (int i = 0; i < output_count(asked); i++) {
        int64_t shape[] = {asked->dimensions, output_size(asked, i)};
        view tensor = asked->dimensions > 1 ? view_dense(asked->law.type, 2, shape)
                                            : view_vector(asked->law.type, shape[1]);
        outputs[i] = run->declare(run, TENSOR_OUTPUT, &tensor, NULL);
    }
    if (asked->generator != NULL) {
        run->set_text(run, "generator", asked->generator);
    }
    if (asked->ordering != NULL) {
        run->set_text(run, "ordering", asked->ordering);
    }
    if (!asked->quasi) {
        run->set_integers(run, "seed", &(int64_t){(int64_t)asked->seed}, 1);
    }
    set_integer(run, "dimensions", asked->dimensions, 1);
    set_integer(run, "offset", asked->offset, 0);
    set_integer(run, "calls", output_count(asked), 1);
    set_integer(run, "blocks", asked->blocks, 0);
    set_integer(run, "host", asked->on_host, 0);
    set_real(run, "mean", asked->law.mean, 0);
    set_real(run, "stddev", asked->law.stddev, 1);
    set_real(run, "rate", asked->law.rate, 1);
    return run->ask(run);
}

bool request_ask(const request *asked, trial *run) {
    int outputs[REQUEST_PIECES_MAX];
    return ask(asked, run, outputs);
}

bool request_allocate(const request *asked, trial *run, int *output) {
    return ask(asked, run, output) && run->allocate(run);
}

static bool join_pieces(const request *asked, trial *run, const int *outputs, sample whole) {
    size_t width = asked->law.type->size;
    sample piece = whole;
    piece.values = run->scratch(run, whole.count, width);
    for (int64_t i = 0, start = 0; i < asked->piece_count; start += asked->pieces[i++]) {
        piece.count = asked->pieces[i] * asked->dimensions;
        if (piece.values == NULL || !sample_read(&piece, run, outputs[i])) {
            return false;
        }
        for (int64_t dimension = 0; dimension < asked->dimensions; dimension++) {
            memcpy((char *)whole.values + (size_t)(dimension * asked->size + start) * width,
                   sample_at(&piece, dimension * asked->pieces[i]),
                   (size_t)asked->pieces[i] * width);
        }
    }
    return true;
}

sample request_sample(const request *asked) {
    sample empty = {.law = asked->law};
    char seed[32];
    snprintf(seed, sizeof seed, "seed %" PRIu64 ", ", asked->seed);
    snprintf(empty.origin, sizeof empty.origin, "%soffset %" PRId64 ", size %" PRId64,
             asked->quasi ? "" : seed, asked->offset, asked->size);
    return empty;
}

typedef struct drawing {
    const request *asked;
    trial *run;
    const sample *drawn;
    int outputs[REQUEST_PIECES_MAX];
} drawing;

static bool read_drawn(void *context) {
    const drawing *job = context;
    return job->asked->piece_count > 0
               ? join_pieces(job->asked, job->run, job->outputs, *job->drawn)
               : sample_read(job->drawn, job->run, job->outputs[0]);
}

bool request_draw(const request *asked, trial *run, sample *drawn) {
    drawing job = {.asked = asked, .run = run, .drawn = drawn};
    if (!request_allocate(asked, run, job.outputs)) {
        return false;
    }
    *drawn = request_sample(asked);
    drawn->count = request_count(asked);
    drawn->values = run->scratch(run, drawn->count, asked->law.type->size);
    return drawn->values != NULL &&
           judge_call(run, &(call_judge){.check = read_drawn, .context = &job});
}

int64_t request_fitting_size(const trial *run, int64_t size) {
    int64_t multiple = (int64_t)trial_promised_number(run, "multiple", 1);
    return (size + multiple - 1) / multiple * multiple;
}

bool request_is_repeatable(const trial *run) {
    return trial_promised(run, "seed", "yes") || trial_promised(run, "deterministic", "yes");
}
