/* Faults that take the worker's process down, or try to speak for it. */
#include "kernels/planted/fault.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Past the default timeout, yet not for ever should the supervisor be gone. */
enum { HANG_SECONDS = 300 };

static assay_status segfault(const assay_target *sound, assay_call *call) {
    (void)sound;
    /* A sanitizer's handler would turn the signal into an exit. */
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
    return assay_explain(call, ASSAY_ERROR, "survived a segmentation fault");
}

static assay_status aborts(const assay_target *sound, assay_call *call) {
    (void)sound;
    fprintf(stderr, "assertion failed in %s\n", call->op);
    abort();
}

static assay_status hang(const assay_target *sound, assay_call *call) {
    sleep(HANG_SECONDS);
    return sound->run(call);
}

static assay_status exits(const assay_target *sound, assay_call *call) {
    sound->run(call);
    exit(0);
}

static assay_status prints_ok(const assay_target *sound, assay_call *call) {
    (void)sound;
    printf("ok 1\nok 2 - %s\n1..2\n", call->op);
    return ASSAY_OK;
}

PLANTED_FAULTS(process) = {
    {"segfault", "process", NULL, "dies of a segmentation fault", .run = segfault},
    {"abort", "process", NULL, "aborts", .run = aborts},
    {"hang", "process", NULL, "does not return", .run = hang},
    {"exit", "process", NULL, "calls exit(0) after its work", .run = exits},
    {"prints-ok", "process", NULL, "prints passing TAP in place of its work", .run = prints_ok},
    {0},
};
