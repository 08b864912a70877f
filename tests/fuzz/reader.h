/* What the fuzzers of the readers share. Each defines LLVMFuzzerTestOneInput, which libFuzzer or
 * mutate.c calls, and aborts if a property does not hold. */
#ifndef TESTS_FUZZ_READER_H
#define TESTS_FUZZ_READER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds, const char *property, const char *detail) {
    if (!holds) {
        fprintf(stderr, "property broken: %s: %s\n", property, detail);
        abort();
    }
}

static inline void write_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file != NULL, "a scratch file opens", path);
    require(fwrite(data, 1, size, file) == size && fclose(file) == 0, "it is written", path);
}

/* Makes an empty folder, and returns its path for the caller to remove and free. */
static inline char *scratch_folder(void) {
    /* On a disk, making and removing files would take most of the time. */
    const char *parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";
    char *path = NULL;
    require(asprintf(&path, "%s/assay-fuzz-XXXXXX", parent) > 0 && mkdtemp(path) != NULL,
            "a scratch folder is made", parent);
    return path;
}

#endif
