/* The worker's side of suites/trial.h: a call to the target, from declaration to results. */
#ifndef RUNNER_WORKER_STAGE_H
#define RUNNER_WORKER_STAGE_H

#include "runner/worker/guarded.h"
#include "runner/worker/plugin.h"
#include "suites/family.h"

typedef struct staged_tensor {
    tensor_role role;
    view layout;
    guarded memory;
    guarded snapshot;    /* of cells before the last call, when that is to be timed */
    int place;           /* its index among the call's inputs or outputs */
    bool checksum_known; /* nothing was written since `checksum` was taken */
    uint64_t checksum;
    /* What the target sees, and may overwrite. */
    int64_t shape[VIEW_RANK_MAX];
    int64_t strides[VIEW_RANK_MAX];
    /* Where an output is after a call: in `memory`, or in a tensor of the target's own. */
    view result_layout;
    const char *result_storage;
} staged_tensor;

typedef struct stage {
    trial face; /* first, so that a trial is its stage */
    plugin *target;
    device *place;
    device *host;
    bool guards;
    const char *user_promises;

    const family *asked;
    char op[64];
    staged_tensor tensors[TRIAL_TENSORS_MAX];
    int tensor_count;
    assay_tensor inputs[TRIAL_TENSORS_MAX];
    assay_tensor outputs[TRIAL_TENSORS_MAX];
    assay_attribute attributes[TRIAL_ATTRIBUTES_MAX + 1]; /* their values are owned */
    assay_call call;
    guarded workspace;
    char message[ASSAY_TEXT_SIZE];
    char promise_text[ASSAY_TEXT_SIZE];
    json_t *promises;
    int calls;          /* since `begin` */
    bool target_ran;    /* in this case */
    bool needs_release; /* the target has yet to be told that the last call is over */

    void **scratch;
    size_t scratch_count;
    size_t scratch_bytes;
    bool device_faulted;
    bool untrusted; /* the target wrote where it should not, so the process must be replaced */
} stage;

static inline stage *stage_of(trial *run) {
    return (stage *)run;
}

/* stage.c. The stage borrows all that it is given. */
stage *stage_create(plugin *target, device *place, device *host, bool guards,
                    const char *user_promises);
void stage_destroy(stage *staged);
trial *stage_enter(stage *staged, const family *asked, verdict *judged, uint64_t seed, bool timed);
void stage_leave(stage *staged);

/* Fills in the call's tensors afresh. Before allocation, their data shows only its alignment. */
void stage_describe_tensors(stage *staged);

/* These return false unless all is well, with the cause in the verdict. */
bool stage_accept_status(stage *staged, assay_status status, const char *callback);
bool stage_accept_device(stage *staged, bool succeeded);

/* stage_memory.c */
bool stage_allocate(trial *run);
bool stage_fill(trial *run, int handle, tensor_filler *filler, void *context);
bool stage_write(trial *run, int handle, int64_t first, int64_t count, const void *elements);
bool stage_read(trial *run, int handle, int64_t first, int64_t count, void *elements);
bool stage_read_storage(trial *run, int handle, int64_t first, int64_t count, void *elements);
void *stage_scratch(trial *run, int64_t count, size_t size);

/* stage_screen.c */
bool stage_screen_fill(trial *run, const screen_job *job, const screen_box *boxes);
bool stage_screen_measure(trial *run, const screen_job *job, screen_report *reports);

/* stage_call.c */
bool stage_call(trial *run);
bool stage_is_poison(const trial *run, const dtype *type, const void *value);
pattern stage_poison(int call_number);

/* The steps around the target's `run`, which timing takes too. */
bool stage_prepare(stage *staged);
void stage_release(stage *staged);

#endif
