/* What the supervisor and the worker agree on for --dump. */
#ifndef RUNNER_WORKER_DUMP_REQUEST_H
#define RUNNER_WORKER_DUMP_REQUEST_H

/* When a check saves its tensors. It brings this as `dump_time`, and the folder as `dump`. */
typedef enum dump_moment {
    DUMP_NEVER,
    DUMP_AFTER_FAILURE,
    DUMP_BEFORE_EACH_CALL,
    DUMP_INSTEAD_OF_CALL
} dump_moment;

/* Describes the saved call, and is written last. */
#define DUMP_CALL_FILE "call.json"

#endif
