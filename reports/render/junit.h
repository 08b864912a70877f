/* JUnit XML within Jenkins' schema (junit-10.xsd), which GitLab and GitHub's actions read too. */
#ifndef REPORTS_RENDER_JUNIT_H
#define REPORTS_RENDER_JUNIT_H

#include "reports/record/record.h"

#include <stdio.h>

/* A known finding is a skip. A run that could not do its job has an error for that. The caller
 * checks the stream for errors. */
void junit_write(record_reader *reader, FILE *out);

#endif
