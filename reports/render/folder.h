/* The folder that --out names. */
#ifndef REPORTS_RENDER_FOLDER_H
#define REPORTS_RENDER_FOLDER_H

#include "reports/record/score.h"

#define VERDICT_FILE "verdict.md"

/* Makes every report from the folder's record; benchmark.json only if `timed`. They also show the
 * verdict of a `later` gate, if it is not NULL. */
bool folder_write_reports(const char *path, bool timed, const gate_verdict *later, problem *why);

/* Removes them and the verdict, so that none outlives the record that it was made from. */
void folder_remove_reports(const char *path);

#endif
