/* The input tensor repeats a list of points. The list's length is a prime, so its repeats put each
 * point in every lane of a vector of any width, and the reference is worked out only once. */
#include "suites/families/cast/check.h"

#include "core/counts.h"
#include "core/text.h"
#include "reference/scalars.h"
#include "suites/families/cast/rules.h"
#include "suites/judge.h"

#include <math.h>

enum {
    POINTS_MAX = 1 << 22, /* in one call; an exhaustive case makes many */
    READ_MAX = 1 << 22,
    BLOCK = 1024,
    LANES = 16,
    MORE_LANES = 64, /* for a list of up to FEW_POINTS */
    FEW_POINTS = 1 << 15
};

typedef struct conversion_check {
    trial *run;
    cast_rules rules;
    cast_inputs inputs;
    int64_t input_count;
    int64_t period; /* the length of the list */
    int64_t size;
    int64_t stride;
    int input, output;
    char *points;
    char *wanted; /* the points, converted */
    char *got;
    int64_t overflowing; /* of the points */
} conversion_check;

static int64_t prime_from(int64_t number) {
    for (int64_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            number++;
            divisor = 1;
        }
    }
    return number;
}

static conversion_check plan_of(const test_case *subject, uint64_t seed) {
    conversion_check check = {
        .inputs = {subject->type, case_dtype(subject, "out_dtype"),
                   case_is(subject, "data", "exhaustive"), seed},
        .stride = case_count(subject, "stride"),
    };
    if (case_has(subject, "values")) {
        check.size = check.input_count = case_element_count(subject, "values");
        check.period = (BLOCK + check.input_count - 1) / check.input_count * check.input_count;
    } else {
        check.input_count = cast_input_count(&check.inputs);
        check.period = prime_from(at_most(check.input_count, POINTS_MAX));
        int lanes = check.period <= FEW_POINTS ? MORE_LANES : LANES;
        check.size = check.period * (check.inputs.exhaustive ? 1 : lanes);
    }
    check.size = case_has(subject, "size") ? case_count(subject, "size") : check.size;
    return check;
}

double cast_cost(const test_case *subject) {
    conversion_check check = plan_of(subject, 0);
    double calls = ceil((double)check.input_count / (double)check.period);
    return 1e-3 + calls * (5e-8 * (double)at_most(check.period, check.size) +
                           2e-8 * (double)check.size * (double)check.stride);
}

/* Takes the inputs from `first` on, in steps of the golden ratio: neighbours in the tensor then
 * differ, and a short tensor gets some of every kind. */
static void draw_points(conversion_check *check, int64_t first) {
    const dtype *from = check->inputs.from;
    int64_t step = (int64_t)((double)check->period * 0.6180339887);
    int64_t start = (int64_t)(check->inputs.seed % (uint64_t)check->period);
    int64_t count = at_most(check->period, check->size);
#pragma omp parallel for if (count > BLOCK)
    for (int64_t block = 0; block < count; block += BLOCK) {
        int64_t place = (start + block * step) % check->period;
        for (int64_t i = block; i < at_most(block + BLOCK, count); i++) {
            int64_t index = first + place;
            index = index < check->input_count ? index : index % check->input_count;
            element_store_bits(from, check->points + (size_t)i * from->size,
                               cast_input(&check->inputs, index));
            place += place + step < check->period ? step : step - check->period;
        }
    }
}

static void repeat_values(conversion_check *check, const test_case *subject) {
    size_t bytes = (size_t)check->input_count * subject->type->size;
    case_elements(subject, "values", subject->type, check->points);
    for (int64_t copy = 1; copy < check->period / check->input_count; copy++) {
        memcpy(check->points + (size_t)copy * bytes, check->points, bytes);
    }
}

static double point_at(const conversion_check *check, int64_t index) {
    const dtype *from = check->inputs.from;
    return element_load_real(from, check->points + (size_t)index * from->size, 0);
}

static void convert_points(conversion_check *check) {
    int64_t count = at_most(check->period, check->size);
    int64_t overflowing = 0;
    double largest = float_largest(check->inputs.to);
#pragma omp parallel for if (count > BLOCK) reduction(+ : overflowing)
    for (int64_t first = 0; first < count; first += BLOCK) {
        scalar results[BLOCK];
        int length = (int)at_most(BLOCK, count - first);
        for (int i = 0; i < length; i++) {
            double input = point_at(check, first + i);
            results[i].real = cast_wanted(&check->rules, input);
            overflowing += fabs(input) > largest && cast_overflows(&check->rules, input);
        }
        const dtype *to = check->inputs.to;
        scalars_store(to, check->wanted + (size_t)first * to->size, 0, results, length);
    }
    check->overflowing = overflowing;
}

static void fill_input(void *context, int64_t first, int64_t count, void *chunk) {
    const conversion_check *check = context;
    size_t size = check->inputs.from->size;
#pragma omp parallel for if (count > 64L * BLOCK)
    for (int64_t start = 0; start < count; start += BLOCK) {
        int64_t end = at_most(count, start + BLOCK);
        for (int64_t i = start, length = 1; i < end; i += length) {
            int64_t point = (first + i) / check->stride % check->period;
            char *place = (char *)chunk + (size_t)i * size;
            length = check->stride > 1 ? 1 : at_most(end - i, check->period - point);
            if ((first + i) % check->stride == 0) {
                memcpy(place, check->points + (size_t)point * size, (size_t)length * size);
            } else {
                memset(place, 0xFF, size);
            }
        }
    }
}

static void tally_block(const conversion_check *check, int64_t first, int64_t count,
                        const char *got, cast_tally *tally) {
    const dtype *to = check->inputs.to;
    int64_t point = first % check->period;
    for (int64_t i = 0, length = 0; i < count; i += length, point = 0) {
        length = at_most(count - i, check->period - point);
        const char *results = got + (size_t)i * to->size;
        const char *wanted = check->wanted + (size_t)point * to->size;
        size_t bytes = (size_t)length * to->size;
        for (size_t at = memcmp(results, wanted, bytes) == 0 ? bytes : 0; at < bytes; at++) {
            if (results[at] != wanted[at]) {
                int64_t j = (int64_t)(at / to->size);
                cast_tally_add(tally, &check->rules, first + i + j, point_at(check, point + j),
                               element_load_real(to, results + (size_t)j * to->size, 0));
                at |= to->size - 1;
            }
        }
    }
}

static bool check_outputs(void *context) {
    const conversion_check *check = context;
    trial *run = check->run;
    cast_tally tally = {0};
    for (int64_t first = 0; first < check->size; first += READ_MAX) {
        int64_t count = at_most(READ_MAX, check->size - first);
        if (!run->read(run, check->output, first, count, check->got)) {
            return false;
        }
#pragma omp parallel if (count > 16L * BLOCK)
        {
            cast_tally own = {0};
#pragma omp for nowait
            for (int64_t start = 0; start < count; start += BLOCK) {
                tally_block(check, first + start, at_most(BLOCK, count - start),
                            check->got + (size_t)start * check->inputs.to->size, &own);
            }
#pragma omp critical
            cast_tally_merge(&tally, &own);
        }
    }
    /* An empty call has only its guards to check. */
    verdict_compared(run->verdict, check->size > 0 ? check->size : 1);
    return cast_tally_report(&tally, &check->rules, check->size, check->overflowing > 0,
                             run->verdict);
}

static char *describe_input(void *context, int handle, int64_t index) {
    (void)handle;
    const conversion_check *check = context;
    const dtype *from = check->inputs.from;
    char buffer[ELEMENT_TEXT_SIZE];
    return text_copy(element_format_input(
        from, check->points + (size_t)(index % check->period) * from->size, buffer));
}

static bool give_reference(void *context, int handle, int64_t first, int64_t count,
                           void *elements) {
    (void)handle;
    const conversion_check *check = context;
    size_t size = check->inputs.to->size;
    for (int64_t i = 0; i < count; i++) {
        memcpy((char *)elements + (size_t)i * size,
               check->wanted + (size_t)((first + i) % check->period) * size, size);
    }
    return true;
}

static bool open_call(conversion_check *check, const test_case *subject, trial *run) {
    const dtype *to = check->inputs.to;
    view input = view_vector(subject->type, check->size);
    view output = view_vector(to, check->size);
    input.strides[0] = check->stride;
    input.misalignment = case_count(subject, "offset");
    output.misalignment = case_count(subject, "out_offset");
    run->begin(run, "cast", subject->op);
    check->run = run;
    check->input = run->declare(run, TENSOR_INPUT, &input, NULL);
    check->output = run->declare(run, TENSOR_OUTPUT, &output, NULL);
    run->set_text(run, "out_dtype", to->name);
    if (!run->ask(run) || !run->allocate(run)) {
        return false;
    }
    check->rules = cast_rules_of(subject->type, to, run);
    check->points = run->scratch(run, check->period, subject->type->size);
    check->wanted = run->scratch(run, check->period, to->size);
    check->got = run->scratch(run, at_most(READ_MAX, check->size + 1), to->size);
    return check->points != NULL && check->wanted != NULL && check->got != NULL;
}

void cast_check(const test_case *subject, trial *run) {
    conversion_check check = plan_of(subject, run->seed);
    bool held = open_call(&check, subject, run);
    for (int64_t first = 0; held && first < check.input_count; first += check.period) {
        if (case_has(subject, "values")) {
            repeat_values(&check, subject);
        } else {
            draw_points(&check, first);
        }
        convert_points(&check);
        bool is_last = first + check.period >= check.input_count;
        held = run->fill(run, check.input, fill_input, &check) &&
               judge_call(run, &(call_judge){.check = check_outputs,
                                             .describe = describe_input,
                                             .reference = give_reference,
                                             .context = &check,
                                             .digests = is_last,
                                             .takes_any_input = true,
                                             .reads_all = check.stride == 1,
                                             .aside = !is_last});
    }
}
