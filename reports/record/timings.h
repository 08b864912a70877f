/* A case's times, one for each process, and what the control kernel says about them. */
#ifndef REPORTS_RECORD_TIMINGS_H
#define REPORTS_RECORD_TIMINGS_H

#include "core/statistics.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct process_time {
    double seconds;
    double control; /* NaN where none was timed */
} process_time;

/* Start from {0}, which is a case that was not timed. */
typedef struct timings {
    process_time *processes;
    size_t count;
    moments aggregate; /* of log seconds, from a file that kept no single repetitions */
    bool on_host;
    bool warm;
    bool held;
} timings;

/* From a result of the record with this header. */
timings timings_of_result(const json_t *header, const json_t *result);
void timings_add(timings *timed, process_time process);
bool timings_exist(const timings *timed);
void timings_free(timings *timed);

/* The shortest time of the control, or NaN. */
double timings_quietest(const timings *timed);

/* Whether a control's time shows another tenant, given its time on the quiet device. */
bool control_moved(double control, double quiet, bool on_host);

/* How much of a `change` in log time the control's own `shift` could account for: 0 unless the
 * shift has the same sign and is more than a quiet device's noise. */
double control_explains(double shift, double change);

/* What the processes in which the control did not move have to say, in log seconds. */
typedef struct quiet_sample {
    moments times;
    moments controls;
    size_t set_aside;
} quiet_sample;

quiet_sample timings_quiet_sample(const timings *timed, double quiet);

/* Whether most of the processes were quiet. */
bool quiet_sample_stands(const quiet_sample *sample);

#endif
