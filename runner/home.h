/* Where assay's own files are: lib/assay beside the executable, or beside its folder. */
#ifndef RUNNER_HOME_H
#define RUNNER_HOME_H

#include "core/problem.h"

/* The path of something in that folder, for the caller to free. It need not exist. */
PRINTF_LIKE(1) char *home_path(const char *format, ...);

/* The paths in that folder that match a pattern, sorted and ending in NULL. */
PRINTF_LIKE(1) char **home_glob(const char *format, ...);
void home_glob_free(char **paths);

/* Their names, less folder and extension, each once and space-separated, for the caller to free. */
char *home_names(const char *pattern);

#endif
