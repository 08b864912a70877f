/* JUnit XML, as GitLab, Jenkins and GitHub's actions read it. */
#ifndef REPORTS_RENDER_JUNIT_H
#define REPORTS_RENDER_JUNIT_H

#include "core/problem.h"

#include <stdio.h>

/* A known finding is a skip. A run that could not do its job has an error for that. The caller
 * checks the stream for errors. */
bool junit_write(const char *record_path, FILE *out, problem *why);

#endif
