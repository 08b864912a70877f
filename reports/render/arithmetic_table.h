/* The tables that `assay probe` prints. */
#ifndef REPORTS_RENDER_ARITHMETIC_TABLE_H
#define REPORTS_RENDER_ARITHMETIC_TABLE_H

#include "core/result.h"

/* One table for each target and operation, with a row for each trait and a column for each dtype.
 * The text is for the caller to free. */
char *arithmetic_tables(const json_t *header, const case_result *results, size_t count);

#endif
