/* For both ends of a worker's channel. */
#ifndef RUNNER_WORKER_EAGER_H
#define RUNNER_WORKER_EAGER_H

#include "core/clock.h"

#include <poll.h>
#include <sched.h>

/* Comes before a wait that sleeps. The next request, or the reply that declines a case, usually
 * comes sooner than a sleeping processor would wake for it. */
static inline void eager_poll(struct pollfd *watched, nfds_t count) {
    for (double until = clock_seconds() + 1.5e-4;
         poll(watched, count, 0) == 0 && clock_seconds() < until;) {
        sched_yield();
    }
}

#endif
