/* The one-page verdict of `qualify` and `report`. */
#ifndef REPORTS_RENDER_VERDICT_PAGE_H
#define REPORTS_RENDER_VERDICT_PAGE_H

#include "reports/gates/fleet/fleet.h"

/* Assesses the nodes, prints the verdict, and writes it to the folder as verdict.md and, for
 * several nodes, report.html. Gives the exit code; `why` is set only if there is no verdict. */
outcome verdict_page_deliver(const places *nodes, const places *old, const compare_rules *rules,
                             const char *folder, problem *why);

/* The same for the folder's own record, after writing its other reports. */
outcome verdict_page_deliver_folder(const char *folder, const places *old,
                                    const compare_rules *rules, problem *why);

#endif
