#include "suites/families/atomics/check.h"

#include "core/memory.h"
#include "suites/families/atomics/cells.h"
#include "suites/families/atomics/history.h"
#include "suites/families/atomics/inputs.h"
#include "suites/judge.h"

#include <inttypes.h>

/* How many interleavings a pass needs. On a GPU each is as wide as a plain read-modify-write's
 * window. On a CPU one may be a mere task switch, which mostly misses that window. */
enum { INTERLEAVINGS_ON_GPU = 8, INTERLEAVINGS_ON_HOST = 64 };

/* Calls are repeated until then: small cases more often than large ones. */
enum { CALLS_LEAST = 4, CALLS_MOST = 32, REPEATED_UPDATES = 1 << 20 };

typedef struct atomics_run {
    trial *run;
    atomics_case spec;
    atomics_tensors tensors;
    atomics_history history;
    int operands;
    int expected;
    int cells;
    int old;
    int64_t calls;
} atomics_run;

static void declare_call(atomics_run *job) {
    static const char *const options[] = {"part", "space", "method"};
    trial *run = job->run;
    const atomics_case *spec = &job->spec;
    view updates = view_dense(spec->type, 3, (int64_t[]){spec->threads, spec->steps, spec->cells});
    run->begin(run, "atomics", spec->subject->op);
    job->operands = run->declare(run, TENSOR_INPUT, &updates, NULL);
    if (spec->operation == ATOMIC_CAS) {
        job->expected = run->declare(run, TENSOR_INPUT, &updates, NULL);
    }
    /* A stray add would leave a guard band of NaNs as it was. */
    element surround = {0};
    element_store_real(spec->type, &surround, 0, 0.3);
    element_store_real(spec->type, &surround, 1, -0.7);
    job->cells = run->declare(run, TENSOR_CELLS, &spec->cell_view, &surround);
    job->old = run->declare(run, TENSOR_OUTPUT, &updates, NULL);
    if (spec->first_part == spec->last_part) {
        run->excuse(run, job->old, 1 - spec->first_part);
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (case_has(spec->subject, options[i])) {
            run->set_text(run, options[i], case_text(spec->subject, options[i]));
        }
    }
}

static bool send_inputs(atomics_run *job) {
    trial *run = job->run;
    const atomics_case *spec = &job->spec;
    atomics_tensors *tensors = &job->tensors;
    int64_t updates = atomics_updates(spec);
    bool swaps = spec->operation == ATOMIC_CAS;
    tensors->start = run->scratch(run, view_span(&spec->cell_view), spec->type->size);
    tensors->end = run->scratch(run, view_span(&spec->cell_view), spec->type->size);
    tensors->old = run->scratch(run, updates, spec->type->size);
    tensors->operands = run->scratch(run, updates, spec->type->size);
    tensors->expected = swaps ? run->scratch(run, updates, spec->type->size) : tensors->operands;
    if (tensors->start == NULL || tensors->end == NULL || tensors->old == NULL ||
        tensors->operands == NULL || tensors->expected == NULL) {
        return false;
    }
    atomics_make_inputs(spec, run->seed, tensors);
    return run->write(run, job->cells, 0, view_span(&spec->cell_view), tensors->start) &&
           run->write(run, job->operands, 0, updates, tensors->operands) &&
           (!swaps || run->write(run, job->expected, 0, updates, tensors->expected));
}

static size_t cell_bytes(const atomics_case *spec) {
    return (size_t)view_span(&spec->cell_view) * spec->type->size;
}

static bool check_results(void *context) {
    atomics_run *job = context;
    trial *run = job->run;
    const atomics_case *spec = &job->spec;
    int64_t span = view_span(&spec->cell_view);
    if (!run->read_storage(run, job->cells, 0, span, job->tensors.end) ||
        !run->read(run, job->old, 0, atomics_updates(spec), job->tensors.old)) {
        return false;
    }
    job->calls++;
    bool held = atomics_judge_untouched(run->verdict, spec, &job->tensors);
    held = atomics_judge_totals(run->verdict, spec, &job->tensors) && held;
    return atomics_history_judge(&job->history) && held;
}

static int64_t interleavings_needed(const atomics_run *job) {
    if (job->spec.threads < 2 || !atomics_inputs_show_overlap(&job->spec)) {
        return 0;
    }
    return job->run->on_gpu ? INTERLEAVINGS_ON_GPU : INTERLEAVINGS_ON_HOST;
}

static bool needs_another_call(const atomics_run *job) {
    bool affordable =
        job->calls < CALLS_LEAST ||
        (job->calls < CALLS_MOST && job->calls * atomics_updates(&job->spec) < REPEATED_UPDATES);
    return affordable && job->history.interleavings < interleavings_needed(job);
}

static void conclude(const atomics_run *job) {
    verdict *judged = job->run->verdict;
    const atomics_history *history = &job->history;
    if (interleavings_needed(job) > 0) {
        verdict_metric(judged, "interleavings", (double)history->interleavings);
        verdict_metric(judged, "calls", (double)job->calls);
    }
    if (job->spec.threads > 1 && !atomics_inputs_show_overlap(&job->spec)) {
        verdict_note(judged, "atomicity",
                     "not proven: this data cannot show that threads overlapped, so the case "
                     "checks values only");
    }
    if (history->judged == 0) {
        verdict_skip(judged, "the target returned, but promises no rule for NaN in min and max");
    } else if (history->interleavings < interleavings_needed(job)) {
        verdict_skip(judged,
                     "the results are right but do not prove atomicity: threads were seen to "
                     "interleave %" PRId64 " times in %" PRId64 " calls, and it takes %" PRId64,
                     history->interleavings, job->calls, interleavings_needed(job));
    } else if (history->unspecified > 0) {
        verdict_note(judged, "nan", "no rule is promised, so parts that met a NaN were not judged");
    }
    if (atomics_totals_are_exact(&job->spec)) {
        verdict_digest(judged, job->tensors.end, cell_bytes(&job->spec));
    }
}

void atomics_check(const test_case *subject, trial *run) {
    atomics_run job = {.run = run, .spec = atomics_case_of(subject)};
    declare_call(&job);
    if (!run->ask(run) || !run->allocate(run) || !send_inputs(&job) ||
        !atomics_history_open(&job.history, run, &job.spec, &job.tensors)) {
        return;
    }
    run->items = (double)atomics_updates(&job.spec);
    run->compute_bound = true;
    call_judge how = {.check = check_results, .context = &job, .more_repeats = CALLS_LEAST - 2};
    bool held = judge_call(run, &how);
    for (how.aside = true; held && needs_another_call(&job);) {
        held = judge_call(run, &how);
    }
    if (held) {
        conclude(&job);
    }
}
