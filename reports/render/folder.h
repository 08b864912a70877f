/* The folder that --out names. */
#ifndef REPORTS_RENDER_FOLDER_H
#define REPORTS_RENDER_FOLDER_H

#include "core/problem.h"

#include <stdio.h>

/* Makes the folder and its parents. */
bool folder_make(const char *path, problem *why);

/* Makes every report from the folder's record; benchmark.json only if `timed`. */
bool folder_write_reports(const char *path, bool timed, problem *why);

/* Removes them, so that none outlives the record that it was made from. */
void folder_remove_reports(const char *path);

/* Opening and closing a file to write, with a failure as the machine's problem. */
FILE *output_open(const char *path, const char *mode, problem *why);
bool output_close(FILE *file, const char *path, problem *why);

#endif
