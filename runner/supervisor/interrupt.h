/* Lets a command outlive Ctrl-C and SIGTERM for long enough to print what it has. */
#ifndef RUNNER_SUPERVISOR_INTERRUPT_H
#define RUNNER_SUPERVISOR_INTERRUPT_H

#include <stdbool.h>

/* From now on those signals are only noted. After one, a wait for a worker times out in seconds. */
void interrupt_defer(void);

bool interrupt_arrived(void);

/* For a worker that shares the terminal, where Ctrl-C belongs to its debugger. */
void interrupt_leave_to_worker(void);

#endif
