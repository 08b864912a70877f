/* The gate of `assay bench --baseline`: targets compared within one interleaved run. */
#ifndef REPORTS_GATES_BASELINE_H
#define REPORTS_GATES_BASELINE_H

#include "reports/gates/compare/comparison.h"

/* Compares each other target of the header with the one labelled `baseline` and hands each
 * comparison to `show`, unless this is a shard of only skips. */
void baseline_gate(const json_t *header, const case_result *results, size_t count,
                   const char *baseline, compare_rules rules,
                   void (*show)(const comparison *compared, void *context), void *context);

#endif
