/* Deliberate faults. `planted` wraps `cpu` and `planted-gpu` wraps `native`; the option
 * `fault=NAME` replaces some callbacks for one family. A file of host/, gpu/ or anywhere/ defines
 * `const planted_fault faults_FILE[]`, ending in {0}, and the build lists the files. */
#ifndef KERNELS_PLANTED_FAULT_H
#define KERNELS_PLANTED_FAULT_H

#include "kernels/common/parts.h"

struct wide_row;

/* call->state is the wrapped target's, so `sound->run(call)` gives the right answer. `sound` has
 * every callback, and its `prepare` and `release` are called around a fault's `run` as usual. */
typedef assay_status planted_callback(const assay_target *sound, assay_call *call);

typedef struct planted_fault {
    const char *name;
    const char *fault_class; /* such as "index width" */
    const char *family;      /* whose calls it spoils: "reduce", "tensor.var", or NULL for all */
    const char *summary;
    planted_callback *run;
    planted_callback *supports;       /* optional: the wrapped target's by default */
    planted_callback *workspace_size; /* optional, likewise */
    /* In place of `run`, for a tensor operation on the CPU: what it does to each row. */
    void (*row)(const struct wide_row *row);
} planted_fault;

#ifdef __cplusplus
#define PLANTED_FAULTS(file) extern "C" const planted_fault faults_##file[]
#else
#define PLANTED_FAULTS(file) const planted_fault faults_##file[]
#endif

#endif
