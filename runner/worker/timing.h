/* Times a call that has passed its check. */
#ifndef RUNNER_WORKER_TIMING_H
#define RUNNER_WORKER_TIMING_H

#include "runner/worker/ceiling.h"
#include "runner/worker/trial.h"

/* One for each worker. Start from {0}. */
struct stopwatch {
    ceiling scale;
    bool warm_cache;
    double warm_up;   /* in seconds; negative to go on until the times settle */
    bool quick_start; /* a long warm-up has shown that this target does not need one */
};

/* Judges a timed call that was made on the case's own inputs. False ends the timing. */
typedef bool sample_judge(void *context);

/* Gives the verdict a timing with one round, or the cause why there is none. It uses up the trial's
 * `timer`, and leaves the inputs as it found them. `reads_all` is as in suites/judge.h. */
bool timing_measure(worker_trial *live, bool reads_all, sample_judge *judge, void *context);

#endif
