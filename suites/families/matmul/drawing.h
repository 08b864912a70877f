/* Products of random shapes, for `assay hunt` and for the slice of a hunt that a table can hold. */
#ifndef SUITES_FAMILIES_MATMUL_DRAWING_H
#define SUITES_FAMILIES_MATMUL_DRAWING_H

#include "suites/case.h"

void product_draw(test_case *subject, dice *rolls);

/* Checks as many drawn products as the case's `shapes` says. */
void product_check_drawn(const test_case *slice, trial *run);

#endif
