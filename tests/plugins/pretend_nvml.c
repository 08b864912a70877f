/* Not a target: a libnvidia-ml with one GPU, which has no temperature sensor. */
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC visibility push(default)

int nvmlInit_v2(void) {
    return 0;
}

int nvmlShutdown(void) {
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count) {
    *count = 1;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **handle) {
    *handle = NULL;
    return index != 0;
}

int nvmlDeviceGetUUID(void *handle, char *uuid, unsigned size) {
    (void)handle;
    return snprintf(uuid, size, "GPU-pretend") < 0;
}

int nvmlDeviceGetClockInfo(void *handle, int clock, unsigned *megahertz) {
    (void)handle;
    *megahertz = 1000 * (unsigned)clock;
    return 0;
}

int nvmlDeviceGetTemperature(void *handle, int sensor, unsigned *celsius) {
    (void)handle;
    *celsius = (unsigned)sensor;
    return 3;
}

int nvmlDeviceGetTotalEccErrors(void *handle, int kind, int counter, unsigned long long *count) {
    (void)handle;
    *count = kind == 0 ? 7 : 0;
    return counter;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *handle, unsigned long long *reasons) {
    (void)handle;
    *reasons = 0x45;
    return 0;
}
