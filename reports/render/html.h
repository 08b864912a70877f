/* report.html: one file that holds its data, styles and scripts, and needs no network. The caller
 * checks `out` for errors. */
#ifndef REPORTS_RENDER_HTML_H
#define REPORTS_RENDER_HTML_H

#include "core/problem.h"

#include <stdio.h>

struct review;

bool html_write(const char *record_path, FILE *out, problem *why);

/* The same with a reviewed history; `record_path` may then be NULL. */
bool html_write_review(const char *record_path, const struct review *reviewed, FILE *out,
                       problem *why);

/* Starts a page in the same style, up to the opening of its body. */
void html_write_head(outcome code, FILE *out);

#endif
