/* In place of the CUDA module: GPUs in host memory, on which everything takes a set time. */
#include "runner/device/device.h"
#include "core/text.h"
#include "runner/device/peer.h"
#include "runner/device/units.h"
#include "tests/mocks/description.h"
#include "tests/mocks/stream.h"

#include <assay/target.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { SMS = 6, MEMORY = 64 << 20 };

/* A worker opens one GPU. */
static const json_t *opened;
static const char *lasting_error;
static double copying_seconds;
static bool has_pinned_lines;

static const json_t *visible_gpu(int index) {
    for (size_t i = 0; i < json_array_size(described_gpus); i++) {
        const json_t *gpu = json_array_get(described_gpus, i);
        if (!field_flag(gpu, "hidden") && index-- == 0) {
            return gpu;
        }
    }
    return NULL;
}

/* The context lasts as long as the process. */
static bool make_context(const json_t *gpu, char *error) {
    const char *lock = field_text(gpu, "exclusive");
    snprintf(error, DEVICE_TEXT_SIZE, "busy or unavailable (cudaErrorDevicesUnavailable)");
    int file = lock != NULL ? open(lock, O_CREAT | O_RDWR | O_CLOEXEC, 0600) : -1;
    return lock == NULL || (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0);
}

static bool wait_for_all(device *self) {
    if (lasting_error != NULL) {
        snprintf(self->error, DEVICE_TEXT_SIZE, "an error (%s)", lasting_error);
    }
    return lasting_error == NULL;
}

static bool begin_capture(device *self) {
    (void)self;
    return true;
}

/* Only calls to a target are crowded. */
static bool crowd(device *self, bool on) {
    (void)self, (void)on;
    lasting_error = field_text(opened, "error");
    return true;
}

static bool has_other_streams(device *self) {
    (void)self;
    return field_text(opened, "captures") != NULL;
}

static bool end_capture(device *self, int *unjoined) {
    static size_t made;
    (void)self;
    const char *outcomes = field_text(opened, "captures");
    char end = outcomes[made < strlen(outcomes) ? made++ : made - 1];
    if (end == 'd') {
        abort();
    }
    *unjoined = end == 'u';
    return end != 'x';
}

static bool invert(device *self, void *at, size_t bytes) {
    (void)self;
    for (size_t i = 0; i < bytes; i++) {
        ((unsigned char *)at)[i] ^= 0xFF;
    }
    return true;
}

static bool copy(device *self, void *to, const void *from, size_t bytes) {
    bool with_host = to == self->staging || from == self->staging;
    memcpy(to, from, bytes);
    if (to == self->staging && bytes == MEMORY / 64 && field_flag(opened, "corrupts")) {
        ((unsigned char *)to)[4097] ^= 4;
    }
    copying_seconds =
        (double)bytes / described_or(opened, with_host ? "host_rate" : "peer_rate", 5e10);
    return true;
}

static bool exercise(device *self, traffic kind, void *block, size_t bytes) {
    (void)self, (void)kind, (void)block, (void)bytes;
    return true;
}

static bool start(device *self) {
    (void)self;
    copying_seconds = 0;
    return true;
}

static bool unpin_cache(device *self) {
    (void)self;
    has_pinned_lines = false;
    return true;
}

/* On a GPU that "pins", timed work leaves lines in the cache, which halve the next time. */
static bool elapsed(device *self, device_interval *measured) {
    (void)self;
    double usual = has_pinned_lines ? 0.5e-3 : 1e-3;
    *measured = (device_interval){.seconds = copying_seconds > 0 ? copying_seconds : usual,
                                  .clock_share = described_or(opened, "clock", 1)};
    has_pinned_lines = field_flag(opened, "pins");
    return true;
}

static void answer_wrongly(const unit_round *round, unit_fault fault) {
    unit_tally *tally = &round->tallies[fault.sm * UNIT_INSTRUCTIONS + fault.instruction];
    const question_set *set = &round->questions[fault.instruction * round->sets + fault.set];
    if (fault.bits != 0 && tally->wrong++ == 0) {
        tally->set = fault.set;
        tally->lane = fault.lane;
        for (int i = 0; i < UNIT_ANSWER_WORDS; i++) {
            tally->want[i] = set->answers[i][fault.lane];
            tally->got[i] = tally->want[i] ^ (i == 0 ? fault.bits : 0);
        }
    }
}

static void check_units(const unit_round *round) {
    for (int i = 0; i < UNIT_INSTRUCTIONS * (int)described_or(opened, "sms_reached", SMS); i++) {
        round->tallies[i].warps++;
    }
    answer_wrongly(round, round->planted);
    if (json_object_get(opened, "faulty_sm") != NULL) {
        answer_wrongly(round, (unit_fault){1U << 22, (uint32_t)field_integer(opened, "faulty_sm"),
                                           UNIT_FMA_F32, 1, 7});
    }
    if (field_flag(opened, "drifts")) {
        setenv("MOCK_DRIFT", "", 1);
    }
    usleep(round->planted.bits != 0 ? 0 : 50000);
}

static bool run_routine(device *self, const char *name, const device_tensor *tensors,
                        void *arguments) {
    (void)tensors;
    peer_memory *peer = arguments;
    if (text_equal(name, "units")) {
        check_units(arguments);
    } else if (text_equal(name, "close_peer")) {
        free(peer->block);
    } else if (text_equal(name, "open_peer") &&
               make_context(visible_gpu(peer->index), self->error)) {
        peer->block = malloc(peer->bytes);
        peer->direct = true;
    } else {
        return false;
    }
    return true;
}

static void close_gpu(device *self) {
    free(self->staging);
    free(self);
}

static gpu_presence count_gpus(int *count, char *error) {
    for (*count = 0; visible_gpu(*count) != NULL;) {
        ++*count;
    }
    snprintf(error, DEVICE_TEXT_SIZE, "the mock has none");
    return *count > 0 ? GPU_USABLE : GPU_NONE_VISIBLE;
}

static device *open_gpu(int index, char *error) {
    opened = visible_gpu(index);
    if (!make_context(opened, error)) {
        return NULL;
    }
    size_t memory = (size_t)described_or(opened, "memory", MEMORY);
    device *gpu = device_open_host();
    gpu->kind = ASSAY_CUDA;
    gpu->index = index;
    gpu->facts = (device_facts){.name = "Mock GPU",
                                .architecture = "sm_90",
                                .processors = SMS,
                                .driver_version = (int)described_or(opened, "cuda_driver", 13010),
                                .runtime_version = 13010,
                                .memory_bytes = memory,
                                .usable_bytes = memory,
                                .cache_bytes = 1 << 16};
    snprintf(gpu->facts.uuid, sizeof gpu->facts.uuid, "GPU-%s",
             field_text_or(opened, "mig", field_text(opened, "name")));
    gpu->staging = aligned_alloc(256, STAGING_TOTAL);
    gpu->close = close_gpu;
    gpu->copy = copy;
    gpu->invert = invert;
    gpu->crowd = crowd;
    gpu->has_other_streams = has_other_streams;
    gpu->begin_capture = begin_capture;
    gpu->end_capture = end_capture;
    gpu->wait = wait_for_all;
    gpu->exercise = exercise;
    gpu->unpin_cache = unpin_cache;
    gpu->run_routine = run_routine;
    gpu->start = start;
    gpu->elapsed = elapsed;
    stream_attach(gpu);
    return gpu;
}

__attribute__((visibility("default"))) const cuda_module assay_cuda_module = {count_gpus, open_gpu};
