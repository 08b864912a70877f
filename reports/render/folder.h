/* The folder that --out names. */
#ifndef REPORTS_RENDER_FOLDER_H
#define REPORTS_RENDER_FOLDER_H

#include "core/problem.h"

/* Makes every report from the folder's record; benchmark.json only if `timed`. */
bool folder_write_reports(const char *path, bool timed, problem *why);

/* Removes them, so that none outlives the record that it was made from. */
void folder_remove_reports(const char *path);

#endif
