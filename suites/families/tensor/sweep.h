/* Cases for an operation that no row gives a size: the default sweep, and draws for a hunt. */
#ifndef SUITES_FAMILIES_TENSOR_SWEEP_H
#define SUITES_FAMILIES_TENSOR_SWEEP_H

#include "suites/case.h"

/* `sweep` and `draw` of suites/family.h. */
void tensor_sweep(const family *defined, bool timed, sweep_taker *take, void *context);
void tensor_draw(test_case *subject, dice *rolls);

#endif
