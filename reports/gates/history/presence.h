/* Which series are still being timed. */
#ifndef REPORTS_GATES_HISTORY_PRESENCE_H
#define REPORTS_GATES_HISTORY_PRESENCE_H

#include "reports/gates/history/database.h"
#include "reports/gates/history/history.h"

/* Sets the `presence` of each series; those of one model must stand together. "The latest run of
 * all" is that of the models in `past`, whether or not a filter left any of its cases. */
void presence_find(history *past, database *file);

#endif
