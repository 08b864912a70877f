/* report.html: one file that holds its data, styles and scripts, and needs no network. The caller
 * checks `out` for errors. */
#ifndef REPORTS_RENDER_HTML_H
#define REPORTS_RENDER_HTML_H

#include "reports/record/record.h"

#include <stdio.h>

struct review;

void html_write(record_reader *reader, FILE *out);

/* The same with a reviewed history; `reader` may then be NULL. */
void html_write_review(record_reader *reader, const struct review *reviewed, FILE *out);

/* Starts a page in the same style, up to the opening of its body. */
void html_write_head(outcome code, FILE *out);

#endif
