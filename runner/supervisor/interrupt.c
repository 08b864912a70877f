#include "runner/supervisor/interrupt.h"

#include <signal.h>
#include <stddef.h>

/* A handler can reach nothing else. */
static volatile sig_atomic_t arrived;

static void note(int number) {
    arrived = number;
}

void interrupt_defer(void) {
    struct sigaction noted = {.sa_handler = note, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &noted, NULL);
    sigaction(SIGTERM, &noted, NULL);
}

static void pass_over(int number) {
    (void)number;
}

/* Unlike an ignored signal, a handled one is back at its default in the programs that we start. */
void interrupt_leave_to_worker(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = pass_over, .sa_flags = SA_RESTART}, NULL);
}

bool interrupt_arrived(void) {
    return arrived != 0;
}
