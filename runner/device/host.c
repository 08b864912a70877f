/* The host as a device: every method has finished when it returns. */
#include "core/clock.h"
#include "core/digest.h"
#include "core/memory.h"
#include "runner/device/device.h"
#include "runner/device/machine.h"

#include <assay/target.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECE = 1 << 20, HUGE_PAGE = 2 << 20, LARGE = 64 << 20, RESERVE = 512 << 20 };

typedef struct host_device {
    device base;
    double started;
    double stopped;
    uint64_t checksum;
    uint64_t sink; /* keeps timed reads from being optimised away */
} host_device;

static size_t piece_at(size_t offset, size_t bytes) {
    return bytes - offset < PIECE ? bytes - offset : PIECE;
}

static void close_host(device *self) {
    free(self);
}

static void *allocate(device *self, size_t bytes) {
    void *block = NULL;
    bool huge = bytes >= (size_t)4 * HUGE_PAGE;
    /* Linux grants memory that it does not have, and later kills the process that touches it. */
    if ((bytes >= LARGE && bytes > machine_available_bytes()) ||
        posix_memalign(&block, huge ? HUGE_PAGE : 256, bytes > 0 ? bytes : 1) != 0) {
        snprintf(self->error, sizeof self->error, "out of host memory");
        return NULL;
    }
    if (huge) {
        madvise(block, bytes, MADV_HUGEPAGE);
    }
    return block;
}

static void release(device *self, void *block) {
    (void)self;
    free(block);
}

static void release_fenced(device *self, void *block, size_t bytes) {
    (void)self;
    munmap((char *)block - FENCE_BYTES, FENCE_BYTES + bytes + FENCE_BYTES);
}

static void *allocate_fenced(device *self, size_t bytes) {
    char *range = mmap(NULL, FENCE_BYTES + bytes + FENCE_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (range != MAP_FAILED && mprotect(range + FENCE_BYTES, bytes, PROT_READ | PROT_WRITE) == 0) {
        return range + FENCE_BYTES;
    }
    if (range != MAP_FAILED) {
        release_fenced(self, range + FENCE_BYTES, bytes);
    }
    snprintf(self->error, sizeof self->error, "out of host memory");
    return NULL;
}

typedef struct piece_job {
    char *to;
    const char *from;
    pattern repeated; /* as it lies from `to` */
} piece_job;

typedef uint64_t piece_step(const piece_job *job, size_t offset, size_t bytes);

/* Gives the sum of the pieces' results. A call has dozens of tiny chores, and even a parallel
 * region with one thread costs more than those do. */
static uint64_t in_pieces(piece_step *step, piece_job job, size_t bytes) {
    if (bytes <= PIECE) {
        return bytes > 0 ? step(&job, 0, bytes) : 0;
    }
    uint64_t total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t offset = 0; offset < bytes; offset += PIECE) {
        total += step(&job, offset, piece_at(offset, bytes));
    }
    return total;
}

static uint64_t copy_piece(const piece_job *job, size_t offset, size_t bytes) {
    memcpy(job->to + offset, job->from + offset, bytes);
    return 0;
}

static bool copy(device *self, void *to, const void *from, size_t bytes) {
    (void)self;
    in_pieces(copy_piece, (piece_job){.to = to, .from = from}, bytes);
    return true;
}

static uint64_t digest_piece(const piece_job *job, size_t offset, size_t bytes) {
    return digest_bytes(offset, job->from + offset, bytes);
}

static bool add_checksum(device *self, const void *from, size_t bytes) {
    ((host_device *)self)->checksum += in_pieces(digest_piece, (piece_job){.from = from}, bytes);
    return true;
}

static bool store_checksum(device *self, uint64_t *to) {
    *to = ((host_device *)self)->checksum;
    ((host_device *)self)->checksum = 0;
    return true;
}

static uint64_t paint_piece(const piece_job *job, size_t offset, size_t bytes) {
    pattern repeated = job->repeated;
    char *to = job->to + offset;
    size_t whole = bytes - bytes % PATTERN_SIZE;
    for (size_t at = 0; at < whole; at += PATTERN_SIZE) {
        memcpy(to + at, &repeated, PATTERN_SIZE);
    }
    memcpy(to + whole, &repeated, bytes - whole);
    return 0;
}

static bool paint(device *self, void *to, size_t bytes, const pattern *repeated) {
    (void)self;
    piece_job job = {.to = to};
    for (size_t i = 0; i < PATTERN_SIZE; i++) {
        job.repeated.bytes[i] = repeated->bytes[((uintptr_t)to + i) % PATTERN_SIZE];
    }
    in_pieces(paint_piece, job, bytes);
    return true;
}

static bool hold(device *self, double seconds) {
    (void)self;
    (void)seconds;
    return true;
}

static void let_go(device *self) {
    (void)self;
}

static bool wait_for_nothing(device *self) {
    (void)self;
    return true;
}

static bool exercise(device *self, traffic kind, void *block, size_t bytes) {
    if (kind == TRAFFIC_COPY) {
        return copy(self, (char *)block + bytes / 2, block, bytes / 2);
    }
    if (kind == TRAFFIC_WRITE) {
        return paint(self, block, bytes, &(pattern){{0x35, 0xC6, 0x7A, 0x91}});
    }
    /* One word of each cache line brings in the whole line. */
    const uint64_t *words = block;
    uint64_t total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t i = 0; i < bytes / sizeof *words; i += 8) {
        total += words[i];
    }
    ((host_device *)self)->sink = total;
    return true;
}

static bool start(device *self) {
    ((host_device *)self)->started = clock_seconds();
    return true;
}

static bool stop(device *self) {
    ((host_device *)self)->stopped = clock_seconds();
    return true;
}

static bool elapsed(device *self, device_interval *measured) {
    const host_device *host = (const host_device *)self;
    *measured =
        (device_interval){.seconds = fmax(host->stopped - host->started, 1e-9), .clock_share = 1};
    return true;
}

device *device_open_host(void) {
    host_device *host = memory_array(1, sizeof *host);
    host->base = (device){
        .kind = ASSAY_HOST,
        .close = close_host,
        .allocate = allocate,
        .release = release,
        .allocate_fenced = allocate_fenced,
        .release_fenced = release_fenced,
        .upload = copy,
        .download = copy,
        .store_checksum = store_checksum,
        .add_checksum = add_checksum,
        .copy = copy,
        .paint = paint,
        .hold = hold,
        .let_go = let_go,
        .wait = wait_for_nothing,
        .exercise = exercise,
        .start = start,
        .stop = stop,
        .elapsed = elapsed,
    };
    device_facts *facts = &host->base.facts;
    long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
    machine_cpu_name(facts->name, sizeof facts->name);
    facts->processors = machine_cores();
    facts->memory_bytes = machine_memory_bytes();
    facts->usable_bytes = facts->memory_bytes > (size_t)2 * RESERVE ? facts->memory_bytes - RESERVE
                                                                    : facts->memory_bytes / 2;
    /* A virtual machine reports the whole socket's cache, of which its few cores reach a slice. */
    facts->cache_bytes = cache > 0 && cache < LARGE ? (size_t)cache : LARGE;
    return &host->base;
}
