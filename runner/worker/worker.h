/* The worker: serves one target to the supervisor. It is a shared library with this one entry
 * point, so that a user's interpreter can enter it as well as assay's own small executable.
 *
 * Requests and replies are JSON objects, one a line. A request names itself in "request":
 *
 *     probe  {cuda_module}                                       -> {gpus, reason}
 *     load   {path}                                              -> {name, memory, families}
 *     open   {cuda_module, device, options, no_guards, promises} -> {version, device}
 *     check  {case, seed, brief, timed, warm_cache, warm_up}     -> a result, "timing" if timed
 *     ask    {family, question, seed}                            -> a result, and "answer"
 *     support {case, seed}                                       -> a result: a pass if it is taken
 *     capture {case, seed}                                       -> a result, "answer" if it counts
 *     libraries {}                                               -> {digest}
 *     close  {}                                                  -> a result
 *
 * `open` may also bring `ulp_limit`, `sanitized` and `remembers`.
 * Paths and options are sent by field_set_bytes. A check may bring `promises` of its own, and a
 * fence_request as `fence` and `fence_side`. Its result has "capture" if that request is worth
 * making: see capture.h.
 * Any of them may be answered {problem, environmental} instead. A result with "restart" comes from
 * a worker that is no longer to be trusted. */
#ifndef RUNNER_WORKER_WORKER_H
#define RUNNER_WORKER_WORKER_H

#include <assay/target.h>

enum { WORKER_CHANNEL = 3 };

/* Serves requests on the descriptor WORKER_CHANNEL until it closes, and returns an exit status.
 * If `given` is not NULL, `load` takes that target and ignores its path. */
__attribute__((visibility("default"))) int assay_worker_serve(const assay_target *given);

#endif
