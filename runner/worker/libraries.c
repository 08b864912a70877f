#include "runner/worker/libraries.h"

#include "core/digest.h"

#include <link.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A framework's libraries are gigabytes, so large ones are told by their size and date. */
enum { LARGEST_READ = 32 << 20 };

static int add_library(struct dl_phdr_info *loaded, size_t size, void *sum) {
    (void)size;
    const char *path = loaded->dlpi_name[0] != '\0' ? loaded->dlpi_name : "/proc/self/exe";
    struct stat about;
    if (stat(path, &about) == 0) {
        int64_t stamp[] = {about.st_size, about.st_mtim.tv_sec, about.st_mtim.tv_nsec};
        *(uint64_t *)sum += about.st_size > LARGEST_READ ? digest_bytes(0, stamp, sizeof stamp)
                                                         : digest_file(0, path);
    }
    return 0;
}

uint64_t libraries_digest(void) {
    const char *modules = getenv("ASSAY_ADAPTER_MODULES"); /* set by the Python bridge */
    uint64_t sum = digest_text(0, modules != NULL ? modules : "");
    dl_iterate_phdr(add_library, &sum);
    return sum;
}
