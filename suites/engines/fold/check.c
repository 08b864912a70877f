#include "suites/engines/fold/check.h"

#include "core/memory.h"
#include "suites/engines/fold/case.h"
#include "suites/engines/fold/screen.h"
#include "suites/engines/fold/source.h"
#include "suites/judge.h"

enum { OUTPUTS_AT_ONCE = 1 << 21, PIECES = 64, ELEMENT_BITS_MAX = 40 };

/* Calls that a plugin may never have been written for come with an attribute that says so. */
static void set_flags(const fold_case *check, const test_case *subject) {
    const struct {
        const char *name;
        bool set;
    } flags[] = {
        {"keepdims", case_flag(subject, "keepdims")},
        {"overlapping", check->shape.overlaps},
        {"scalar", check->shape.form.input.rank == 0},
        {"no_axes", layout_reduces_nothing(&check->shape.form)},
        {"to_float", check->data.folded != check->data.type},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].set) {
            check->run->set_integers(check->run, flags[i].name, &(int64_t){1}, 1);
        }
    }
}

void fold_declare(fold_case *check, trial *run, const test_case *subject) {
    const layout *form = &check->shape.form;
    element spoiler = source_spoiler(&check->data);
    check->run = run;
    check->once = judge_only_once(subject, run);
    /* A kernel may stop early at a value that decides the result, such as a NaN. */
    check->reads_all = dtype_is_integer(subject->type)
                           ? check->data.op == FOLD_SUM || check->data.op == FOLD_XOR
                           : check->exact || case_is(subject, "data", "uniform") ||
                                 case_is(subject, "data", "normal");
    run->begin(run, subject->family->name, subject->op);
    check->input_handle = run->declare(run, TENSOR_INPUT, &form->input, &spoiler);
    check->output_handle =
        run->declare(run, check->accumulates ? TENSOR_CELLS : TENSOR_OUTPUT, &check->output, NULL);
    int64_t axes[VIEW_RANK_MAX];
    int count = 0;
    for (int axis = 0; axis < form->input.rank; axis++) {
        if (form->reduced[axis]) {
            axes[count++] = axis;
        }
    }
    if (count < form->input.rank) {
        run->set_integers(run, "axes", axes, count);
    }
    set_flags(check, subject);
}

void fold_retype(fold_case *check, const dtype *type) {
    if (type != check->output.type) {
        check->output.type = type;
        check->run->redeclare(check->run, check->output_handle, &check->output);
    }
}

bool fold_allocate(const fold_case *check) {
    trial *run = check->run;
    bool allocated = run->allocate(run);
    run->rate = RATE_BYTES;
    return allocated &&
           (view_count(&check->shape.form.input) >> ELEMENT_BITS_MAX == 0 ||
            verdict_skip(run->verdict, "too large: the reference walks fewer than 2^%d elements",
                         ELEMENT_BITS_MAX));
}

/* The pieces are the same on every machine, so even the rounded magnitudes are. */
static void gather_in_pieces(fold_row *subject, int64_t length) {
    fold pieces[PIECES];
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < PIECES; i++) {
        fold piece;
        fold_start(&piece, subject->data->op, subject->data->folded);
        fold_row_gather(subject, length * i / PIECES, length * (i + 1) / PIECES, &piece);
        pieces[i] = piece;
    }
    for (int i = 0; i < PIECES; i++) {
        fold_merge(&subject->truth, &pieces[i]);
        fold_end(&pieces[i]);
    }
}

static bool row_repeats(const fold_case *check) {
    int64_t period = check->data.place_period;
    return period > 0 && check->shape.length >= PERIODS_MIN * period &&
           view_is_dense(&check->shape.place_of_index);
}

/* The first and the last winner are within a period of the row's ends. */
static void gather_periods(fold_row *subject, int64_t length) {
    int64_t period = subject->data->place_period;
    bool selects = fold_op_selects(subject->data->op);
    fold one;
    fold_start(&one, subject->data->op, subject->data->folded);
    fold_row_gather(subject, 0, period, &one);
    for (int64_t i = 0; i < (selects ? 1 : length / period); i++) {
        fold_merge(&subject->truth, &one);
    }
    fold_end(&one);
    fold_row_gather(subject, length - (selects ? period : length % period), length,
                    &subject->truth);
}

static void judge_long_rows(const fold_case *check, int64_t first, int64_t count, const char *got,
                            bool in_pieces, fold_findings *counted) {
    fold_row subject = {.data = &check->data};
    for (int64_t i = 0; i < count; i++, got += check->output.type->size) {
        subject.output = first + i;
        fold_row_start(&subject, check);
        if (row_repeats(check)) {
            gather_periods(&subject, check->shape.length);
        } else if (in_pieces) {
            gather_in_pieces(&subject, check->shape.length);
        } else {
            fold_row_gather(&subject, 0, check->shape.length, &subject.truth);
        }
        fold_findings_add(counted, check, &subject, got);
        fold_end(&subject.truth);
    }
}

/* Short rows are generated many at a time. */
static void judge_each_row(const fold_case *check, int64_t first, int64_t count, const char *got,
                           fold_findings *counted) {
    int64_t length = check->shape.length;
    if (length == 0 || length > BATCH_SIZE / 2) {
        judge_long_rows(check, first, count, got, false, counted);
        return;
    }
    fold_row subject = {.data = &check->data};
    scalar values[2][BATCH_SIZE];
    for (int64_t done = 0; done < count;) {
        int64_t taken = count - done < BATCH_SIZE / length ? count - done : BATCH_SIZE / length;
        fold_rows_make_short(&check->data, first + done, (int)taken, values);
        for (int64_t at = 0; at < taken * length; at += length, got += check->output.type->size) {
            subject.output = first + done++;
            fold_row_start(&subject, check);
            fold_add(&subject.truth, values[0] + at, values[1] + at, (int)length, 0);
            fold_findings_add(counted, check, &subject, got);
            fold_end(&subject.truth);
        }
    }
}

static void judge_rows(const fold_case *check, int64_t first, int64_t count, const char *got,
                       fold_findings *counted) {
    if (!screen_applies(check)) {
        judge_each_row(check, first, count, got, counted);
        return;
    }
    for (int64_t done = 0; done < count; done += BATCH_SIZE) {
        int taken = (int)at_most(count - done, BATCH_SIZE);
        const char *own = got + (size_t)done * check->output.type->size;
        if (screen_passes(check, first + done, taken, own)) {
            counted->counts[JUDGED_RIGHT] += taken;
        } else {
            judge_each_row(check, first + done, taken, own, counted);
        }
    }
}

/* Threads share out the outputs or, where those are few and long, each row. */
static void judge_outputs(const fold_case *check, int64_t first, int64_t count, const char *got,
                          fold_findings *counted) {
    int64_t length = check->shape.length;
    if (count < PIECES && length >= PARALLEL_FROM) {
        judge_long_rows(check, first, count, got, true, counted);
        return;
    }
    if (count * (length + 16) < PARALLEL_FROM) {
        judge_rows(check, first, count, got, counted);
        return;
    }
    int64_t grain = screen_applies(check) ? PIECES : 1;
    int64_t share = (count + 4L * PIECES * grain - 1) / (4L * PIECES * grain) * grain;
#pragma omp parallel for schedule(dynamic)
    for (int64_t start = 0; start < count; start += share) {
        fold_findings own = {0};
        judge_rows(check, first + start, count - start < share ? count - start : share,
                   got + (size_t)start * check->output.type->size, &own);
#pragma omp critical(fold_findings)
        fold_findings_merge(counted, &own);
    }
}

/* Where rows repeat, outputs that repeat right ones are right. */
static void judge_periods(const fold_case *check, int64_t first, int64_t count, const char *got,
                          fold_findings *counted) {
    int64_t period = check->data.row_period;
    size_t size = check->output.type->size;
    if (period > 0 && count > period && !check->accumulates &&
        view_is_dense(&check->shape.row_of_output) &&
        memcmp(got, got + (size_t)period * size, (size_t)(count - period) * size) == 0) {
        fold_findings own = {0};
        judge_outputs(check, first, period, got, &own);
        if (own.counts[JUDGED_RIGHT] == period) {
            own.counts[JUDGED_RIGHT] = count;
            own.vague = own.vague == period ? count : 0;
            fold_findings_merge(counted, &own);
            return;
        }
    }
    judge_outputs(check, first, count, got, counted);
}

typedef struct output_check {
    const fold_case *check;
    char *buffer;
    const char *open_reason;
    bool vague;
} output_check;

static bool check_outputs(void *context) {
    output_check *job = context;
    const fold_case *check = job->check;
    trial *run = check->run;
    /* With no outputs, the call's status and its guard bands are all that there is to check. */
    fold_findings counted = {.counts = {[JUDGED_RIGHT] = check->shape.outputs == 0}};
    for (int64_t first = 0; first < check->shape.outputs; first += OUTPUTS_AT_ONCE) {
        int64_t left = check->shape.outputs - first;
        int64_t count = left < OUTPUTS_AT_ONCE ? left : OUTPUTS_AT_ONCE;
        if (!run->read(run, check->output_handle, first, count, job->buffer)) {
            return false;
        }
        judge_periods(check, first, count, job->buffer, &counted);
    }
    if (!dtype_is_integer(check->output.type) && !fold_op_selects(check->data.op)) {
        verdict_metric(run->verdict, "ulp", counted.largest_error);
    }
    job->vague = counted.vague > 0 && counted.vague == counted.counts[JUDGED_RIGHT];
    return fold_findings_report(&counted, check, &check->data) &&
           (run->verdict->compared > 0 || verdict_skip(run->verdict, "%s", job->open_reason));
}

static char *describe_output(void *context, int handle, int64_t index) {
    (void)handle;
    const fold_case *check = ((const output_check *)context)->check;
    return fold_describe_input(check, &check->data, &(miss){.output = index});
}

static bool give_reference(void *context, int handle, int64_t first, int64_t count,
                           void *elements) {
    (void)handle;
    const fold_case *check = ((const output_check *)context)->check;
    bool exists = true;
#pragma omp parallel for reduction(&& : exists) if (count * check->shape.length >= PARALLEL_FROM)
    for (int64_t i = 0; i < count; i++) {
        fold_row subject = {.output = first + i, .data = &check->data};
        exists = exists && fold_row_want(&subject, check,
                                         (char *)elements + (size_t)i * check->output.type->size);
    }
    return exists;
}

bool fold_check_outputs(const fold_case *check, int more_repeats, const char *open_reason) {
    trial *run = check->run;
    int64_t outputs = check->shape.outputs;
    output_check job = {check,
                        run->scratch(run, outputs < OUTPUTS_AT_ONCE ? outputs + 1 : OUTPUTS_AT_ONCE,
                                     check->output.type->size),
                        open_reason, false};
    call_judge how = {.check = check_outputs,
                      .describe = describe_output,
                      .reference = give_reference,
                      .context = &job,
                      .more_repeats = more_repeats,
                      .takes_any_input = true,
                      .surround_is_decoy = fold_op_selects(check->data.op),
                      .aside = check->once,
                      .saturated = check->data.saturated,
                      .reads_all = check->reads_all,
                      .digests = check->digests || trial_promised(run, "deterministic", "yes")};
    return job.buffer != NULL && judge_call(run, &how) && job.vague;
}
