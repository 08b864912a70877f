/* report.html: one file that holds its data, styles and scripts, and needs no network. */
#ifndef REPORTS_HTML_H
#define REPORTS_HTML_H

#include "core/problem.h"

#include <stdio.h>

/* Reports on a record, a history or both; either path may be NULL. The caller checks `out` for
 * errors. */
bool html_write(const char *record_path, const char *history_path, FILE *out, problem *why);

#endif
