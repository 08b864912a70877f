#include "suites/engines/fold/check.h"

#include "core/digest.h"
#include "suites/engines/fold/feed.h"
#include "suites/engines/fold/findings.h"

#include <inttypes.h>

enum { OUTPUTS_AT_ONCE = 1 << 21, PIECES = 64, ELEMENT_BITS_MAX = 40 };

void fold_declare(fold_case *check, trial *run, const test_case *subject) {
    const layout *form = &check->shape.form;
    element spoiler = source_spoiler(&check->data);
    check->run = run;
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
    if (case_flag(subject, "keepdims")) {
        run->set_integers(run, "keepdims", &(int64_t){1}, 1);
    }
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

bool fold_fill(const fold_case *check, const source *data) {
    source context = *data;
    return check->run->fill(check->run, check->input_handle, feed_storage, &context);
}

static void feed_old_outputs(void *context, int64_t first, int64_t count, void *chunk) {
    const fold_case *check = context;
    const dtype *type = check->output.type;
#pragma omp parallel for if (count >= PARALLEL_FROM)
    for (int64_t i = 0; i < count; i++) {
        for (int part = 0; part < dtype_parts(type); part++) {
            scalar old = fold_case_old_output(check, first + i, part);
            scalars_store(type, (char *)chunk + (size_t)i * type->size, part, &old, 1);
        }
    }
}

bool fold_call(const fold_case *check) {
    trial *run = check->run;
    return (!check->accumulates ||
            run->fill(run, check->output_handle, feed_old_outputs, (void *)check)) &&
           run->call(run);
}

/* The pieces are the same on every machine, so even the rounded magnitudes are. */
static void gather_in_pieces(fold_row *subject, int64_t length) {
    fold pieces[PIECES];
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < PIECES; i++) {
        fold piece;
        fold_start(&piece, subject->data->op, subject->data->type);
        fold_row_gather(subject, length * i / PIECES, length * (i + 1) / PIECES, &piece);
        pieces[i] = piece;
    }
    for (int i = 0; i < PIECES; i++) {
        fold_merge(&subject->truth, &pieces[i]);
        fold_end(&pieces[i]);
    }
}

static void judge_long_rows(const fold_case *check, int64_t first, int64_t count, const char *got,
                            bool in_pieces, fold_findings *counted) {
    fold_row subject = {.data = &check->data};
    for (int64_t i = 0; i < count; i++, got += check->output.type->size) {
        subject.output = first + i;
        fold_row_start(&subject, check);
        if (in_pieces) {
            gather_in_pieces(&subject, check->shape.length);
        } else {
            fold_row_gather(&subject, 0, check->shape.length, &subject.truth);
        }
        fold_findings_add(counted, check, &subject, got);
        fold_end(&subject.truth);
    }
}

/* Short rows are generated many at a time. */
static void judge_rows(const fold_case *check, int64_t first, int64_t count, const char *got,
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
    int64_t share = (count + 4L * PIECES - 1) / (4L * PIECES);
#pragma omp parallel for schedule(dynamic)
    for (int64_t start = 0; start < count; start += share) {
        fold_findings own = {0};
        judge_rows(check, first + start, count - start < share ? count - start : share,
                   got + (size_t)start * check->output.type->size, &own);
#pragma omp critical(fold_findings)
        fold_findings_merge(counted, &own);
    }
}

/* Digests the outputs, and judges them if there is a tally. */
static bool read_outputs(const fold_case *check, char *buffer, fold_findings *counted, uint64_t *digest) {
    trial *run = check->run;
    for (int64_t first = 0; first < check->shape.outputs; first += OUTPUTS_AT_ONCE) {
        int64_t left = check->shape.outputs - first;
        int64_t count = left < OUTPUTS_AT_ONCE ? left : OUTPUTS_AT_ONCE;
        if (!run->read(run, check->output_handle, first, count, buffer)) {
            return false;
        }
        *digest = digest_bytes(*digest, buffer, (size_t)count * check->output.type->size);
        if (counted != NULL) {
            judge_outputs(check, first, count, buffer, counted);
        }
    }
    return true;
}

/* Clears the flag of each output that does not hold the last call's poison. Returns how many
 * flags remain, or -1. */
static int64_t keep_poisoned(const fold_case *check, char *buffer, bool *flags) {
    trial *run = check->run;
    const dtype *type = check->output.type;
    int64_t kept = 0;
    for (int64_t first = 0; first < check->shape.outputs; first += OUTPUTS_AT_ONCE) {
        int64_t left = check->shape.outputs - first;
        int64_t count = left < OUTPUTS_AT_ONCE ? left : OUTPUTS_AT_ONCE;
        if (!run->read(run, check->output_handle, first, count, buffer)) {
            return -1;
        }
        for (int64_t i = 0; i < count; i++) {
            flags[first + i] =
                flags[first + i] && run->is_poison(run, type, buffer + (size_t)i * type->size);
            kept += flags[first + i];
        }
    }
    return kept;
}

/* An output that holds the poison may be right by chance, but not if it holds the next call's
 * too, which is another. */
static bool all_are_written(const fold_case *check, char *buffer) {
    trial *run = check->run;
    bool *flags = run->scratch(run, check->shape.outputs, sizeof *flags);
    if (flags == NULL) {
        return false;
    }
    memset(flags, true, (size_t)check->shape.outputs);
    int64_t count = keep_poisoned(check, buffer, flags);
    if (count > 0) {
        count = fold_call(check) ? keep_poisoned(check, buffer, flags) : -1;
    }
    if (count > 0) {
        int64_t first = (bool *)memchr(flags, true, (size_t)check->shape.outputs) - flags;
        element got = {0};
        if (run->read(run, check->output_handle, first, 1, &got)) {
            fold_findings_report_unwritten(check, first, &got, count);
        }
    }
    return count == 0;
}

static void report_variation(const fold_case *check, const void *first, const void *again, int call) {
    char got[ELEMENT_TEXT_SIZE];
    char want[ELEMENT_TEXT_SIZE];
    finding found = {.kind = "nondeterministic"};
    if (check->shape.outputs == 1) {
        found.got = element_format(check->output.type, again, got);
        found.want = element_format(check->output.type, first, want);
    }
    verdict_fail(check->run->verdict, &found,
                 "promised deterministic, but repeat %d on the same buffers gave other bits", call);
}

static void repeat(const fold_case *check, int repeats, char *buffer, uint64_t digest) {
    element first = {0};
    memcpy(&first, buffer, check->output.type->size);
    for (int call = 1; call <= repeats; call++) {
        uint64_t again = 0;
        if (!fold_call(check) || !read_outputs(check, buffer, NULL, &again)) {
            return;
        }
        if (again != digest) {
            report_variation(check, &first, buffer, call);
            return;
        }
    }
}

void fold_check_outputs(const fold_case *check, int repeats, const char *open_reason) {
    trial *run = check->run;
    int64_t outputs = check->shape.outputs;
    char *buffer = run->scratch(run, outputs < OUTPUTS_AT_ONCE ? outputs + 1 : OUTPUTS_AT_ONCE,
                                check->output.type->size);
    /* With no outputs, the call's status and its guard bands are all that there is to check. */
    fold_findings counted = {.counts = {[JUDGED_RIGHT] = outputs == 0}};
    uint64_t digest = 0;
    if (buffer == NULL || !fold_call(check) || !read_outputs(check, buffer, &counted, &digest)) {
        return;
    }
    bool held = fold_findings_report(&counted, check, &check->data) &&
                (!counted.poison_passes || check->accumulates || all_are_written(check, buffer));
    bool deterministic = trial_promised(run, "deterministic", "yes");
    if (check->digests || deterministic) {
        verdict_digest(run->verdict, &digest, sizeof digest);
    }
    if (!dtype_is_integer(check->output.type) && !fold_op_selects(check->data.op)) {
        verdict_metric(run->verdict, "ulp", counted.largest_error);
    }
    if (run->verdict->compared == 0) {
        verdict_skip(run->verdict, "%s", open_reason);
    } else if (held && deterministic && outputs > 0) {
        repeat(check, repeats, buffer, digest);
    }
}
