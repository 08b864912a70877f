/* The worker's side of suites/trial.h: a call to the target, from declaration to results. */
#ifndef RUNNER_WORKER_TRIAL_H
#define RUNNER_WORKER_TRIAL_H

#include "runner/worker/dump_request.h"
#include "runner/worker/fence_request.h"
#include "runner/worker/guarded.h"
#include "runner/worker/plugin.h"
#include "suites/case.h"
#include "suites/judge.h"

enum { TRIAL_CHUNK_BYTES = STAGING_SIZE, POSITIONS_AT_ONCE = 512 };

typedef struct trial_tensor {
    tensor_role role;
    const char *name; /* or NULL */
    view layout;
    guarded memory;
    guarded start;    /* what cells hold before each call */
    int excused_part; /* or -1 */
    /* The tensor whose memory this one uses: itself, or the cells that lie over this input. */
    struct trial_tensor *owner;
    int place;           /* its index among the call's inputs or outputs */
    bool checksum_known; /* nothing was written since its checksum was asked for */
    /* What the target sees, and may overwrite. */
    int64_t shape[VIEW_RANK_MAX];
    int64_t strides[VIEW_RANK_MAX];
    /* Where an output is after a call: in `memory`, or in a tensor of the target's own. */
    view result_layout;
    const char *result_storage;
    char *mirror; /* a host copy of that storage, once a small or strided one is read from a GPU */
} trial_tensor;

typedef struct fenced_block {
    char *start;
    size_t size;
} fenced_block;

/* The device stores these as it gets to them, so one wait serves for all. */
typedef struct call_checksums {
    uint64_t before[TRIAL_TENSORS_MAX]; /* of each input */
    uint64_t after[TRIAL_TENSORS_MAX];
    uint64_t on_stream; /* of the outputs, as the stream saw them when `run` had ended */
    uint64_t when_idle;
} call_checksums;

typedef struct stopwatch stopwatch;

typedef struct worker_trial {
    trial face; /* first, so that a trial is its worker_trial */

    /* For as long as the worker lives. */
    plugin *target;
    device *place;
    device *host;
    char *chunk; /* TRIAL_CHUNK_BYTES of host memory, for any one step to use */
    call_checksums *sums;
    guarded displaced;                          /* the elements that a decoy took the place of */
    fenced_block fenced[TRIAL_TENSORS_MAX + 1]; /* for each tensor, and then the workspace */
    struct recollection *past;                  /* only in a soak */
    bool guards;
    bool sanitized; /* compute-sanitizer would follow each of a crowd's millions of threads */
    bool seasoned;  /* the target has had a long run of calls in this process */
    bool device_faulted;
    bool untrusted; /* the target wrote where it should not, so the process must be replaced */

    /* For one request. */
    bool answers;   /* a question, and not a case */
    bool only_asks; /* the check ends as soon as the target has said that it takes the call */
    bool taken;
    bool only_captures; /* the check ends with a capture of its main call */
    bool captured;
    bool target_ran;
    bool ignored_decoy; /* other inputs once gave the same outputs */
    bool second_look;   /* so the case is being checked again, at other addresses and decoy first */
    dump_moment dump_time;
    const char *dump_folder;
    fence_request only_fence;
    json_t *fence_names; /* the answer to that request */
    unsigned fence_turns;
    assay_status *excused; /* if not NULL, it takes a status that would have ended the case */
    unsigned judgements;   /* how often `judge` was called */
    const char *user_promises;
    double ulp_limit;
    const family *asked;
    stopwatch *timer; /* until the case has been timed */
    void **scratch;
    size_t scratch_count;
    size_t scratch_bytes;

    /* Since `begin`. */
    char op[64];
    trial_tensor tensors[TRIAL_TENSORS_MAX];
    assay_tensor inputs[TRIAL_TENSORS_MAX];
    assay_tensor outputs[TRIAL_TENSORS_MAX];
    assay_attribute attributes[TRIAL_ATTRIBUTES_MAX + 1]; /* their values are owned */
    const dtype *element_types[TRIAL_ATTRIBUTES_MAX + 1]; /* of those that are elements */
    assay_call call;
    guarded workspace;
    char message[ASSAY_TEXT_SIZE];
    char promise_text[ASSAY_TEXT_SIZE];
    json_t *promises;
    const call_judge *judging; /* during `judge` */
    double hold_seconds;       /* how long the stream waits for the target to queue its work */
    int tensor_count;
    int calls;
    int watched_calls;

    /* Of the last call. */
    bool needs_release; /* the target has yet to be told that it is over */
    bool has_results;   /* it ended well, and its outputs were found */
    bool raced;
    bool crowded;
    bool decoy_planted;
    bool inputs_saved;    /* and not changed since */
    uint64_t fingerprint; /* the device's checksum of the outputs' storage */
} worker_trial;

static inline worker_trial *worker_trial_of(trial *run) {
    return (worker_trial *)run;
}

/* trial.c. The trial borrows all that it is given. */
worker_trial *trial_create(plugin *target, device *place, device *host, bool guards,
                           const char *user_promises);
void trial_destroy(worker_trial *live);
trial *trial_enter(worker_trial *live, const family *asked, verdict *judged, uint64_t seed,
                   bool timed);
void trial_leave(worker_trial *live);

/* Fills in the call's tensors afresh. Before allocation, their data shows only its alignment. */
void trial_describe_tensors(worker_trial *live);

/* These return false unless all is well, with the cause in the verdict. */
bool trial_accept_status(worker_trial *live, assay_status status, const char *callback);
bool trial_accept_device(worker_trial *live, bool succeeded);

/* trial_memory.c */
bool trial_allocate(trial *run);
bool trial_fill(trial *run, int handle, tensor_filler *filler, void *context);
bool trial_write(trial *run, int handle, int64_t first, int64_t count, const void *elements);
bool trial_repeat(trial *run, int handle, const void *elements, int64_t period);
bool trial_read(trial *run, int handle, int64_t first, int64_t count, void *elements);
bool trial_read_storage(trial *run, int handle, int64_t first, int64_t count, void *elements);
void *trial_scratch(trial *run, int64_t count, size_t size);
bool trial_run_routine(trial *run, const char *name, void *arguments);
void trial_free_scratch(trial *run);
void trial_drop_mirrors(worker_trial *live);

/* Where an input's or cells' contents are kept between calls. */
char *trial_contents(const trial_tensor *tensor);
double trial_touched_bytes(const trial_tensor *tensor);

/* judge.c */
bool trial_judge(trial *run, const call_judge *how);

/* trial_call.c */
bool trial_call(trial *run);

/* The same with a fingerprint, and with the traps for work that is not joined to the stream. */
bool trial_call_watched(worker_trial *live);

/* A call whose status and results do not count. It gives a fingerprint, or 0 if there is none. */
bool trial_call_decoy(worker_trial *live);

bool trial_must_use_stream(const worker_trial *live);
bool trial_is_poison(const trial *run, const dtype *type, const void *value);
pattern trial_poison(int call_number);
pattern trial_current_poison(const worker_trial *live);

/* The steps around the target's `run`, which timing takes too. */
bool trial_reset_outputs(worker_trial *live, size_t poisoned_bytes); /* of each, at most */
bool trial_prepare(worker_trial *live);
bool trial_accept_call(worker_trial *live, assay_status status, const char *callback);
bool trial_finish(worker_trial *live, assay_status status, bool watched);
bool trial_inspect(worker_trial *live); /* the guard bands, the fingerprint and the stream */
void trial_release(worker_trial *live);

#endif
