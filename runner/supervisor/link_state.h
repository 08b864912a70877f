/* The inside of a link, for the files link_*.c alone. */
#ifndef RUNNER_SUPERVISOR_LINK_STATE_H
#define RUNNER_SUPERVISOR_LINK_STATE_H

#include "runner/supervisor/link.h"
#include "runner/supervisor/process.h"
#include "runner/supervisor/sanitizer.h"
#include "runner/supervisor/warnings.h"

/* Importing a framework is no part of a case's time. */
static const double link_start_seconds = 120;
static const double link_closing_seconds = 5;

/* A second process, in which calls that passed are captured. */
typedef struct stream_audit {
    worker_link *link; /* NULL until one is due */
    json_t *passed;    /* the classes of call that need no more; NULL to capture every call */
    bool spoilt;       /* a capture came to nothing there, and the target may be the worse for it */
    int deaths;
} stream_audit;

struct worker_link {
    const target_spec *target;
    link_options options;
    process child;
    int snapshot; /* the socket on which to ask for a copy of an earlier process, or -1 */
    warning_set warnings;
    sanitizer *watcher; /* from the first start, if the options name a tool */
    const char *debugger;
    enum { STARTED, LOADED, OPENING, OPENED } progress; /* of the running process */
    uint64_t starts;
    const char *added_promise;
    const char *dump_folder;
    dump_moment dump_time;
    fence_request fence;
    json_t *description;
    json_t *entry;
    json_t *loaded; /* the files that replies have named since link_take_loaded, or NULL */
    stream_audit audit;
    char *broken; /* why a restart failed; trying again for every case would take hours */
};

/* How a worker came not to reply, for the caller to free. `kind` gets the name of that failure. */
char *link_describe_end(const worker_link *link, exchange_end end, double seconds,
                        const char **kind);

/* A request that prepares the worker, which it takes over; NULL if it was sent ahead. Failing is a
 * problem, not a finding. */
json_t *link_set_up(worker_link *link, json_t *request, const char *doing, problem *why);

case_result link_capture(worker_link *link, const test_case *subject, uint64_t seed,
                         double timeout);

/* Fails a result that has passed, if a capture of its call shows work that is not joined. */
void link_audit_streams(worker_link *link, const test_case *subject, uint64_t seed,
                        case_result *result);

#endif
