/* What the page's scripts are given, as JSON. */
#ifndef REPORTS_RENDER_HTML_PAGE_DATA_H
#define REPORTS_RENDER_HTML_PAGE_DATA_H

#include "core/text.h"
#include "reports/gates/history/trend.h"
#include "reports/record/record.h"

/* Each adds members of one object, each followed by a comma, that are safe inside a script element.
 * The first reads the record to its end. */
void page_data_add_record(text *data, record_reader *reader);
void page_data_add_history(text *data, const review *reviewed);

#endif
