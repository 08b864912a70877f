/* The judge of what every call has in common. A family brings only its comparison with the
 * reference. */
#ifndef SUITES_JUDGE_H
#define SUITES_JUDGE_H

#include "suites/case.h"
#include "suites/trial.h"

struct call_judge {
    /* Reads the last call's outputs and holds them to the reference. False, with the cause in the
     * verdict, if they are wrong. It runs again for any later call that gives other bits. */
    bool (*check)(void *context);
    /* Optional. The input behind an output's element, for a finding; the judge frees it. */
    char *(*describe)(void *context, int handle, int64_t index);
    /* Optional, for --dump. Stores `count` right elements of an output, from the logical index
     * `first`, or gives false if it has none. `check` may not have run yet. */
    bool (*reference)(void *context, int handle, int64_t first, int64_t count, void *elements);
    bool reference_is_wide; /* they are f64 or c128, and not rounded to the output's dtype */
    void *context;

    int more_repeats; /* under deterministic=yes, beyond the one that any call with inputs gets */
    /* Record a digest of the outputs, unless their bits are seen to vary. */
    bool digests;
    /* An output that was not written is left in place for `check`, and is not a finding. */
    bool checks_unwritten;
    /* Every value of its dtype is lawful in every input. A decoy call then gets a few extreme
     * values, and otherwise only copies of other elements. */
    bool takes_any_input;
    /* One of those values is the input's `surround`, which is likelier to change the outputs. */
    bool surround_is_decoy;
    /* The inputs hold values, such as NaN, that decide the outputs whatever a decoy changes. So
     * unless the call is timed, the same outputs earn no second look. */
    bool saturated;
    /* No kernel can be right without reading all of its inputs, which limits its speed. */
    bool reads_all;
    /* The call only supports another, so it is neither repeated nor timed. */
    bool aside;
    /* The family has just made the first call itself. */
    bool called;
};

/* For a family whose wide sweeps and long cases would spend most of their time on the repeats. */
#define JUDGE_ONCE_KEY                                                                             \
    { "once", KEY_FLAG, "false", NULL, "the call is not repeated, unless it is timed" }

/* Whether the case's call is to be `aside`. */
static inline bool judge_only_once(const test_case *subject, const trial *run) {
    return case_flag(subject, "once") && !run->timed;
}

/* Calls the target on the tensors as they are filled. It sees that every output is written and no
 * gap is, has `check` compare the outputs, and repeats the call, whose bits must be the same under
 * deterministic=yes. Between the two comes a decoy: a call on slightly other inputs, which a kernel
 * that remembers results gives away. Under `bench` it times the call. Afterwards the outputs of a
 * right call can still be read. */
static inline bool judge_call(trial *run, const call_judge *how) {
    return run->judge(run, how);
}

#endif
