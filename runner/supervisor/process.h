/* A worker's process: started, spoken to with a deadline, and ended with all that it started. */
#ifndef RUNNER_SUPERVISOR_PROCESS_H
#define RUNNER_SUPERVISOR_PROCESS_H

#include "core/problem.h"

#include <jansson.h>
#include <sys/types.h>

enum { PROCESS_OUTPUT_KEPT = 4096 };

/* Start from {0}. */
typedef struct process {
    pid_t id; /* 0 when none is running */
    int channel;
    int printed; /* its standard output and error */
    int lifeline[2];
    char output[PROCESS_OUTPUT_KEPT + 1]; /* the end of what it printed in the last exchange */
    size_t output_length;
    bool attached; /* set before the start: it shares our terminal, and is waited for without end */
    int wait_status; /* once it has ended */
} process;

typedef enum exchange_end {
    EXCHANGE_REPLIED,
    EXCHANGE_DIED,
    EXCHANGE_TIMED_OUT,
    EXCHANGE_GARBLED
} exchange_end;

/* Both lists end in NULL. A setting is "NAME=VALUE", and yields to the user's own environment
 * unless it starts with '!'. The process dies with the thread that started it, and the rest of
 * its process group dies with us.
 * Unless `snapshot` is NULL, it gets a socket on which the process may leave a snapshot of itself
 * (runner/python/assay_bridge/snapshots.py). Closing the socket ends the snapshot. */
bool process_start(process *child, const char *const *arguments, const char *const *settings,
                   int *snapshot, problem *why);

/* Starts a copy of the snapshot. False if none was left. */
bool process_start_copy(process *child, int snapshot);

/* Sends a short request. The exchange that takes its reply is given NULL to send. */
void process_send_ahead(process *child, const json_t *request);

/* Tells it that no more requests will come. */
void process_hang_up(process *child);

/* Sends a request and waits for the reply. On any end but EXCHANGE_REPLIED the process is gone. */
exchange_end process_exchange(process *child, const json_t *request, double seconds,
                              json_t **reply);

/* Gives it `grace` seconds to end by itself. */
void process_stop(process *child, double grace);

#endif
