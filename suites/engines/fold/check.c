#include "suites/engines/fold/check.h"

#include "reference/walk.h"
#include "suites/engines/fold/case.h"
#include "suites/engines/fold/kinds.h"
#include "suites/engines/fold/source.h"
#include "suites/judge.h"

/* Below this many elements, waking other threads costs more than it saves. */
enum { PARALLEL_FROM = 1 << 16 };

enum { PIECE_SIZE = 1 << 14 };

/* Makes the stored elements that have ranks from `first` in address order, packed. */
static void make_stored(const source *data, int64_t first, int count, void *elements) {
    int64_t rows[BATCH_SIZE];
    int64_t places[BATCH_SIZE];
    scalar values[BATCH_SIZE];
    walk_positions(&data->shape->row_of_stored, first, count, rows);
    walk_positions(&data->shape->place_of_stored, first, count, places);
    for (int part = 0; part < dtype_parts(data->type); part++) {
        kind_make(data, rows, places, count, part, values);
        scalars_store(data->type, elements, part, values, count);
    }
}

static int batch_before(int64_t at, int64_t end) {
    return end - at < BATCH_SIZE ? (int)(end - at) : BATCH_SIZE;
}

static void repeat_element(element value, size_t size, int64_t count, char *piece) {
    size_t bytes = (size_t)count * size;
    memcpy(piece, &value, size);
    for (size_t done = size; done < bytes; done *= 2) {
        memcpy(piece + done, piece, done < bytes - done ? done : bytes - done);
    }
}

static void feed_dense(const source *data, int64_t first, int64_t end, char *piece) {
    if (data->all_alike) {
        repeat_element(source_element(data, 0, 0), data->type->size, end - first, piece);
        return;
    }
    for (int64_t at = first; at < end; at += BATCH_SIZE) {
        make_stored(data, at, batch_before(at, end),
                    piece + (size_t)(at - first) * data->type->size);
    }
}

/* How many stored elements lie before a storage position. */
static int64_t stored_before(const view *stored, int64_t position) {
    int64_t low = 0;
    for (int64_t high = view_count(stored); low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (view_position(stored, middle) < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void feed_with_gaps(const source *data, int64_t first, int64_t end, char *piece) {
    const view *stored = &data->shape->position_of_stored;
    size_t size = data->type->size;
    repeat_element(source_spoiler(data), size, end - first, piece);
    int64_t last = stored_before(stored, end);
    for (int64_t at = stored_before(stored, first); at < last; at += BATCH_SIZE) {
        int count = batch_before(at, last);
        int64_t positions[BATCH_SIZE];
        char packed[BATCH_SIZE * sizeof(element)];
        walk_positions(stored, at, count, positions);
        make_stored(data, at, count, packed);
        for (int i = 0; i < count; i++) {
            memcpy(piece + (size_t)(positions[i] - first) * size, packed + (size_t)i * size, size);
        }
    }
}

void feed_storage(void *context, int64_t first, int64_t count, void *chunk) {
    const source *data = context;
    bool dense = view_is_dense(&data->shape->position_of_stored);
#pragma omp parallel for schedule(dynamic) if (count >= PARALLEL_FROM)
    for (int64_t start = 0; start < count; start += PIECE_SIZE) {
        int64_t end = count - start < PIECE_SIZE ? count : start + PIECE_SIZE;
        char *piece = (char *)chunk + (size_t)start * data->type->size;
        (dense ? feed_dense : feed_with_gaps)(data, first + start, first + end, piece);
    }
}

enum { OUTPUTS_AT_ONCE = 1 << 21, PIECES = 64, ELEMENT_BITS_MAX = 40 };

void fold_declare(fold_case *check, trial *run, const test_case *subject) {
    const layout *form = &check->shape.form;
    element spoiler = source_spoiler(&check->data);
    check->run = run;
    /* A kernel may stop early at a value that decides the result, such as a NaN. */
    check->reads_all = dtype_is_integer(subject->type)
                           ? check->data.op == FOLD_SUM || check->data.op == FOLD_XOR
                           : !case_has(subject, "values") && (case_is(subject, "data", "exact") ||
                                                              case_is(subject, "data", "uniform"));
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

bool fold_fill(const fold_case *check, const source *data) {
    trial *run = check->run;
    source context = *data;
    return run->fill(run, check->input_handle, feed_storage, &context) &&
           (!check->accumulates ||
            run->fill(run, check->output_handle, feed_old_outputs, (void *)check));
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
        judge_outputs(check, first, count, job->buffer, &counted);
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
                      .reads_all = check->reads_all,
                      .digests = check->digests || trial_promised(run, "deterministic", "yes")};
    return job.buffer != NULL && judge_call(run, &how) && job.vague;
}
