#include "suites/families/rng/oracle.h"

#include "core/number.h"
#include "reference/rng/gaussian.h"

static bool fetch_directions(oracle *opened, trial *run) {
    int64_t shape[] = {opened->asked->dimensions, opened->source.bits + 1};
    view table = view_dense(&dtypes[DTYPE_U64], 2, shape);
    run->begin(run, "rng", "directions");
    int output = run->declare(run, TENSOR_OUTPUT, &table, NULL);
    run->set_text(run, "generator", opened->asked->generator);
    uint64_t *rows = run->scratch(run, view_count(&table), sizeof *rows);
    opened->directions = rows;
    return rows != NULL && run->ask(run) && run->allocate(run) && run->call(run) &&
           run->read(run, output, 0, view_count(&table), rows);
}

bool oracle_open(oracle *opened, const request *asked, int64_t capacity, trial *run) {
    *opened = (oracle){.asked = asked};
    if (!request_ask(asked, run)) {
        return false;
    }
    const char *name = asked->generator != NULL ? asked->generator : run->promise(run, "generator");
    opened->applies =
        asked->law.kind != LAW_POISSON &&
        (asked->offset == 0 || trial_promised(run, "offset", "yes")) &&
        stream_find(name, asked->ordering, &opened->source) &&
        (asked->law.kind != LAW_RAW || (size_t)opened->source.bits == 8 * asked->law.type->size);
    verdict_note(run->verdict, "reference", "%s", opened->applies ? name : "none");
    if (!opened->applies) {
        return true;
    }
    opened->source.seed = asked->seed;
    opened->expected = run->scratch(run, capacity, sizeof(normal_source));
    return opened->expected != NULL && (!asked->quasi || fetch_directions(opened, run));
}

static bool fail_value(const sample *drawn, int64_t index, trial *run, finding found) {
    return sample_fail(drawn, index, run, found,
                       "a value is not the one that the generator defines");
}

static bool is_exact(const sample *drawn, const void *expected, int64_t index) {
    if (drawn->law.kind == LAW_UNIFORM) {
        return sample_real(drawn, index) == ((const double *)expected)[index];
    }
    uint64_t want = ((const uint64_t *)expected)[index];
    bool left_open = drawn->law.type->size == 4 && want > UINT32_MAX;
    return left_open || sample_bits(drawn, index) == want;
}

static bool judge_exactly(const sample *drawn, const void *expected, trial *run) {
    int64_t wrong = 0;
    int64_t first = drawn->count;
#pragma omp parallel for reduction(+ : wrong) reduction(min : first) if (drawn->count > 65536)
    for (int64_t i = 0; i < drawn->count; i++) {
        if (!is_exact(drawn, expected, i)) {
            wrong++;
            first = i < first ? i : first;
        }
    }
    if (wrong == 0) {
        return true;
    }
    element value;
    if (drawn->law.kind == LAW_UNIFORM) {
        element_store_real(drawn->law.type, &value, 0, ((const double *)expected)[first]);
    } else {
        element_store_bits(drawn->law.type, &value, ((const uint64_t *)expected)[first]);
    }
    char want[ELEMENT_TEXT_SIZE];
    return fail_value(drawn, first, run,
                      (finding){.kind = "wrong-value",
                                .want = element_format(drawn->law.type, &value, want),
                                .share = (double)wrong / (double)drawn->count});
}

typedef struct suspect {
    double error;
    int64_t index;
} suspect;

static suspect worse(suspect left, suspect right) {
    bool tie = left.error == right.error;
    return (tie ? left.index < right.index : left.error > right.error) ? left : right;
}

#pragma omp declare reduction(worst:suspect                                                        \
                              : omp_out = worse(omp_out, omp_in)) initializer(omp_priv = omp_orig)

static bool judge_gaussian(oracle *truth, const sample *drawn, trial *run) {
    const normal_source *sources = truth->expected;
    suspect chief = {0, 0};
    int64_t beyond = 0;
#pragma omp parallel for reduction(+ : beyond) reduction(worst : chief) if (drawn->count > 16384)
    for (int64_t i = 0; i < drawn->count; i++) {
        double error = gaussian_screen(&drawn->law, &sources[i], sample_real(drawn, i));
        beyond += error > GAUSSIAN_LIMIT;
        chief = worse(chief, (suspect){error, i});
    }
    double exact = 0;
    double error =
        gaussian_error(&drawn->law, &sources[chief.index], sample_real(drawn, chief.index), &exact);
    truth->worst_error = error > truth->worst_error ? error : truth->worst_error;
    verdict_metric(run->verdict, "epsilons", truth->worst_error);
    char want[NUMBER_TEXT_SIZE];
    finding found = {.kind = "wrong-value",
                     .want = number_format_real(exact, want),
                     .error = error,
                     .unit = "epsilons",
                     .share = (double)(beyond > 0 ? beyond : 1) / (double)drawn->count};
    return error <= GAUSSIAN_LIMIT || fail_value(drawn, chief.index, run, found);
}

static void expect(oracle *truth, int64_t dimension, int64_t point, int64_t count, int64_t place) {
    const law *of = &truth->asked->law;
    stream *source = &truth->source;
    uint64_t first = (uint64_t)truth->asked->offset + (uint64_t)point;
    if (truth->directions != NULL) {
        source->directions = truth->directions + dimension * (source->bits + 1);
    }
    if (of->kind == LAW_RAW) {
        stream_raw(source, first, count, (uint64_t *)truth->expected + place);
    } else if (of->kind == LAW_UNIFORM) {
        stream_uniform(source, of->type, first, count, (double *)truth->expected + place);
    } else {
        stream_normal(source, of->type, first, count, (normal_source *)truth->expected + place);
    }
}

bool oracle_judge(oracle *truth, const sample *drawn, trial *run) {
    int64_t size = truth->asked->size;
    for (int64_t done = 0; done < drawn->count;) {
        int64_t point = (drawn->first + done) % size;
        int64_t count = size - point < drawn->count - done ? size - point : drawn->count - done;
        expect(truth, (drawn->first + done) / size, point, count, done);
        done += count;
    }
    return drawn->count == 0 ||
           (law_is_gaussian(&drawn->law) ? judge_gaussian(truth, drawn, run)
                                         : judge_exactly(drawn, truth->expected, run));
}
