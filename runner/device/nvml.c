#include "runner/device/nvml.h"

#include "core/fields.h"
#include "core/memory.h"
#include "core/text.h"

#include <dlfcn.h>
#include <stdlib.h>

/* NVML's own numbers, so that building needs none of its headers. Its calls return 0 on success. */
enum {
    SM_CLOCK = 1,
    MEMORY_CLOCK = 2,
    DIE_SENSOR = 0,
    CORRECTED = 0,
    UNCORRECTED = 1,
    SINCE_DRIVER_LOAD = 0
};

typedef struct gpu {
    void *library;
    void *handle;
    json_t *readings;
} gpu;

static void read_text(const gpu *asked, const char *function, const char *name) {
    int (*get)(void *, char *, unsigned) = dlsym(asked->library, function);
    char value[128] = "";
    if (get != NULL && get(asked->handle, value, sizeof value - 1) == 0) {
        field_set_text(asked->readings, name, value);
    }
}

static void read_gauge(const gpu *asked, const char *function, int which, const char *name) {
    int (*get)(void *, int, unsigned *) = dlsym(asked->library, function);
    unsigned value = 0;
    if (get != NULL && get(asked->handle, which, &value) == 0) {
        field_set_integer(asked->readings, name, value);
    }
}

static void read_errors(const gpu *asked, int kind, const char *name) {
    int (*get)(void *, int, int, unsigned long long *) =
        dlsym(asked->library, "nvmlDeviceGetTotalEccErrors");
    unsigned long long count = 0;
    if (get != NULL && get(asked->handle, kind, SINCE_DRIVER_LOAD, &count) == 0) {
        field_set_integer(asked->readings, name, (json_int_t)count);
    }
}

static void read_throttling(const gpu *asked) {
    /* By bit. The lowest only says that the GPU is idle. */
    static const char *const reasons[] = {
        NULL,           "application-clocks", "power-cap",        "hardware-slowdown",
        "sync-boost",   "software-thermal",   "hardware-thermal", "power-brake",
        "display-clock"};
    int (*get)(void *, unsigned long long *) =
        dlsym(asked->library, "nvmlDeviceGetCurrentClocksThrottleReasons");
    unsigned long long bits = 0;
    if (get == NULL || get(asked->handle, &bits) != 0) {
        return;
    }
    text named = {0};
    for (size_t i = 1; i < COUNT_OF(reasons); i++) {
        if (bits >> i & 1) {
            text_add(&named, "%s%s", named.length > 0 ? "+" : "", reasons[i]);
        }
    }
    field_set_text(asked->readings, "throttling", named.length > 0 ? named.data : "none");
    free(named.data);
}

static void add_gpu(json_t *gpus, void *library, void *handle) {
    gpu asked = {library, handle, json_object()};
    read_text(&asked, "nvmlDeviceGetUUID", "uuid");
    read_text(&asked, "nvmlDeviceGetVbiosVersion", "vbios");
    read_gauge(&asked, "nvmlDeviceGetClockInfo", SM_CLOCK, "sm_mhz");
    read_gauge(&asked, "nvmlDeviceGetClockInfo", MEMORY_CLOCK, "memory_mhz");
    read_gauge(&asked, "nvmlDeviceGetMaxClockInfo", SM_CLOCK, "max_sm_mhz");
    read_gauge(&asked, "nvmlDeviceGetMaxClockInfo", MEMORY_CLOCK, "max_memory_mhz");
    read_gauge(&asked, "nvmlDeviceGetTemperature", DIE_SENSOR, "celsius");
    read_errors(&asked, CORRECTED, "ecc_corrected");
    read_errors(&asked, UNCORRECTED, "ecc_uncorrected");
    read_throttling(&asked);
    json_object_set(gpus, field_text(asked.readings, "uuid"), asked.readings);
    json_object_del(asked.readings, "uuid");
    json_decref(asked.readings);
}

json_t *nvml_read(void) {
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == NULL) {
        return json_pack("{ss}", "absent", "NVML (libnvidia-ml.so.1) is not installed");
    }
    int (*start)(void) = dlsym(library, "nvmlInit_v2");
    int (*stop)(void) = dlsym(library, "nvmlShutdown");
    int (*count_gpus)(unsigned *) = dlsym(library, "nvmlDeviceGetCount_v2");
    int (*find)(unsigned, void **) = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
    int status = start != NULL && stop != NULL && count_gpus != NULL && find != NULL ? start() : -1;
    if (status != 0) {
        dlclose(library);
        return json_pack("{so}", "absent", json_sprintf("NVML did not start (status %d)", status));
    }
    json_t *gpus = json_object();
    unsigned count = 0;
    count = count_gpus(&count) == 0 ? count : 0;
    for (unsigned i = 0; i < count; i++) {
        void *handle = NULL;
        if (find(i, &handle) == 0) {
            add_gpu(gpus, library, handle);
        }
    }
    stop();
    dlclose(library);
    return json_pack("{so}", "gpus", gpus);
}
