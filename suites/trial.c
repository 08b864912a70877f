#include "suites/trial.h"

#include "core/text.h"

#include <stdlib.h>

bool trial_promised(const trial *run, const char *name, const char *value) {
    return text_equal(run->promise(run, name), value);
}

double trial_promised_number(const trial *run, const char *name, double fallback) {
    const char *value = run->promise(run, name);
    return value != NULL ? strtod(value, NULL) : fallback;
}

const dtype *trial_promised_dtype(const trial *run, const char *name, const dtype *fallback) {
    problem ignored;
    const char *value = run->promise(run, name);
    return value != NULL ? dtype_find(value, &ignored) : fallback;
}
