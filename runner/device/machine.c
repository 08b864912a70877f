#include "runner/device/machine.h"

#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <glob.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_SIZE = 512 };

/* The rest of the first line that starts with `label`, or "". */
static const char *read_labelled(const char *path, const char *label, char line[LINE_SIZE]) {
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file != NULL && !found && fgets(line, LINE_SIZE, file) != NULL) {
        found = text_starts_with(line, label);
    }
    if (file != NULL) {
        fclose(file);
    }
    if (!found) {
        return "";
    }
    line[strcspn(line, "\n")] = '\0';
    return line + strlen(label) + strspn(line + strlen(label), " \t:");
}

void machine_cpu_name(char *name, size_t size) {
    char line[LINE_SIZE];
    const char *model = read_labelled("/proc/cpuinfo", "model name", line);
    snprintf(name, size, "%s", model[0] != '\0' ? model : "CPU");
}

int machine_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

size_t machine_memory_bytes(void) {
    char line[LINE_SIZE];
    char *own =
        text_format("/sys/fs/cgroup%s/memory.max", read_labelled("/proc/self/cgroup", "0::", line));
    const char *const limits[] = {own, "/sys/fs/cgroup/memory.max",
                                  "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    size_t total = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        size_t limit = strtoull(read_labelled(limits[i], "", line), NULL, 10);
        total = limit > 0 && limit < total ? limit : total;
    }
    free(own);
    return total;
}

size_t machine_available_bytes(void) {
    char line[LINE_SIZE];
    const char *kibibytes = read_labelled("/proc/meminfo", "MemAvailable", line);
    return kibibytes[0] != '\0' ? strtoull(kibibytes, NULL, 10) * 1024 : SIZE_MAX;
}

void machine_gpu_driver(char *version, size_t size) {
    char line[LINE_SIZE];
    const char *at = read_labelled("/proc/driver/nvidia/version", "NVRM version", line);
    while (*at != '\0' && !isdigit((unsigned char)*at)) {
        at += strcspn(at, " ");
        at += strspn(at, " ");
    }
    snprintf(version, size, "%.*s", (int)strcspn(at, " "), at);
}

bool machine_has_gpu_file(void) {
    glob_t files = {0};
    bool found = glob("/dev/nvidia[0-9]*", 0, NULL, &files) == 0;
    globfree(&files);
    return found;
}

bool machine_has_gpu_card(void) {
    glob_t cards = {0};
    bool found = false;
    size_t count = glob("/sys/bus/pci/devices/*", 0, NULL, &cards) == 0 ? cards.gl_pathc : 0;
    for (size_t i = 0; i < count && !found; i++) {
        char line[LINE_SIZE];
        char *vendor = text_format("%s/vendor", cards.gl_pathv[i]);
        char *kind = text_format("%s/class", cards.gl_pathv[i]);
        found = text_equal(read_labelled(vendor, "", line), "0x10de") &&
                text_starts_with(read_labelled(kind, "", line), "0x03");
        free(vendor);
        free(kind);
    }
    globfree(&cards);
    return found;
}
