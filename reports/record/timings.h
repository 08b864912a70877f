/* A case's times, one for each process, and what the control kernel says about them. */
#ifndef REPORTS_RECORD_TIMINGS_H
#define REPORTS_RECORD_TIMINGS_H

#include "core/result.h"
#include "core/statistics.h"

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

/* The median of the samples. */
double round_seconds(const timed_round *round);

/* From a result of the record with this header. */
timings timings_of_result(const json_t *header, const case_result *result);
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

/* The time of a case, for every table and gate, is the geometric mean of this sample: the processes
 * that were as quiet as the case's quietest. */
quiet_sample timings_own_sample(const timings *timed);

/* A timed result's rates. One that does not apply is NaN. */
typedef struct throughput {
    double seconds;
    double spread; /* the standard deviation between processes, as a fraction */
    double bytes_per_second;
    double items_per_second;
    double share;       /* of the ceiling */
    char warnings[128]; /* parted by commas; empty if there are none */
} throughput;

throughput throughput_of(const json_t *header, const case_result *result);

#endif
