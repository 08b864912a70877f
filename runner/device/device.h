/* Memory, ordering and clocks behind one interface. The host's is in the worker; CUDA's is a module
 * that the worker loads only for a GPU target.
 *
 * Work is queued in order on one stream. A method that returns false has set `error`. */
#ifndef RUNNER_DEVICE_DEVICE_H
#define RUNNER_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { DEVICE_TEXT_SIZE = 512, PATTERN_SIZE = 16, FENCE_BYTES = 2 << 20 };

/* Staging memory is two stages for tensors, and then a mailbox for what the device reports. */
enum { STAGING_SIZE = 32 << 20, STAGES = 2, MAILBOX_START = STAGES * STAGING_SIZE };
enum { MAILBOX_SIZE = 4096, STAGING_TOTAL = MAILBOX_START + MAILBOX_SIZE };

typedef struct device_facts {
    char name[256];
    char uuid[48];
    char architecture[16];
    int processors;
    int driver_version; /* CUDA's numbering: 13000 is 13.0 */
    int runtime_version;
    size_t memory_bytes;
    size_t usable_bytes; /* what one case can have when the device is otherwise idle */
    size_t cache_bytes;
    double rated_bandwidth; /* bytes a second, from the memory's clock and width; 0 if unknown */
} device_facts;

/* The byte at address A is bytes[A % PATTERN_SIZE]. */
typedef struct pattern {
    unsigned char bytes[PATTERN_SIZE];
} pattern;

typedef struct device_interval {
    double seconds;
    double clock_share; /* of its rated speed */
    bool hold_expired;  /* the work was not all queued in time */
} device_interval;

typedef enum traffic { TRAFFIC_READ, TRAFFIC_COPY, TRAFFIC_WRITE, TRAFFIC_KINDS } traffic;

typedef struct device_tensor {
    void *origin; /* the element whose indices are all zero */
    const int64_t *strides;
    size_t element_size;
    bool is_input;
} device_tensor;

typedef struct device device;
struct device {
    int32_t kind; /* ASSAY_HOST or ASSAY_CUDA */
    int index;
    device_facts facts;
    void *stream;
    /* STAGING_TOTAL bytes of host memory that travel quickly; NULL on the host. */
    void *staging;
    char error[DEVICE_TEXT_SIZE];

    void (*close)(device *self);

    /* Aligned to 256 bytes. NULL if the memory is not to be had now. */
    void *(*allocate)(device *self, size_t bytes);
    void (*release)(device *self, void *block);

    /* Likewise, but slow, for a multiple of FENCE_BYTES, and with that many bytes on each side that
     * fault when they are touched. */
    void *(*allocate_fenced)(device *self, size_t bytes);
    void (*release_fenced)(device *self, void *block, size_t bytes);

    /* `from` may be changed as soon as this returns. So it waits for the stream if that is in
     * `staging`, and need not for a small copy from elsewhere. */
    bool (*upload)(device *self, void *to, const void *from, size_t bytes);

    /* Waits for the stream. */
    bool (*download)(device *self, void *to, const void *from, size_t bytes);

    bool (*add_checksum)(device *self, const void *from, size_t bytes);
    /* Stores the sum of the checksums that were added since it was last called. On a GPU, `to` is
     * in `staging`. */
    bool (*store_checksum)(device *self, uint64_t *to);
    /* Both ends are in the device's memory or in `staging`. */
    bool (*copy)(device *self, void *to, const void *from, size_t bytes);
    bool (*paint)(device *self, void *to, size_t bytes, const pattern *repeated);

    /* Flips every bit. NULL on the host, where no input can arrive late. */
    bool (*invert)(device *self, void *at, size_t bytes);

    /* The five above may keep small work back until another method uses the stream. This puts it
     * there now, as it must be before a target adds its own. NULL on the host. */
    bool (*submit)(device *self);

    /* Stalls the stream until `let_go`, or for `seconds` at most. */
    bool (*hold)(device *self, double seconds);
    void (*let_go)(device *self);

    /* Between the two points of the stream at which this is turned on and off, and for under a
     * millisecond, kernels on other streams find no room on the device. NULL on the host. */
    bool (*crowd)(device *self, bool on);

    /* Whether the process may have made streams besides ours. NULL on the host, as the next two. */
    bool (*has_other_streams)(device *self);

    /* Between these, what is put on the stream, or on one forked from it, is recorded and never
     * run. The second counts the kernels, copies and fills that the stream would not wait for, and
     * fails if something could not be recorded. */
    bool (*begin_capture)(device *self);
    bool (*end_capture)(device *self, int *unjoined);

    /* Waits for every stream of the device. Fails after a fault in any kernel. */
    bool (*wait)(device *self);

    /* Moves `bytes`, a multiple of 256, as fast as the device can; a copy goes from the first half
     * to the second. */
    bool (*exercise)(device *self, traffic kind, void *block, size_t bytes);

    /* Lines that a kernel asked the cache to keep outlast any amount of other traffic. This makes
     * them ordinary at once, not in the stream's order. NULL if the device has no such lines. */
    bool (*unpin_cache)(device *self);

    /* Runs a named routine on `tensors`, which end in {0}, and waits for it. NULL on the host. */
    bool (*run_routine)(device *self, const char *name, const device_tensor *tensors,
                        void *arguments);

    /* Marks the stream before and after some work; `elapsed` waits for the second mark. */
    bool (*start)(device *self);
    bool (*stop)(device *self);
    bool (*elapsed)(device *self, device_interval *measured);
};

/* `to` holds the checksum after the next `wait`. */
static inline bool device_checksum(device *place, const void *from, size_t bytes, uint64_t *to) {
    return place->add_checksum(place, from, bytes) && place->store_checksum(place, to);
}

device *device_open_host(void);

typedef enum gpu_presence {
    GPU_USABLE,
    GPU_NO_DRIVER,
    GPU_NONE_VISIBLE, /* the driver is installed and shows no device */
    GPU_UNUSABLE
} gpu_presence;

/* What the CUDA module exports as `assay_cuda_module`. `error` has DEVICE_TEXT_SIZE bytes. */
typedef struct cuda_module {
    gpu_presence (*count)(int *devices, char *error);
    device *(*open)(int index, char *error);
} cuda_module;

#ifdef __cplusplus
}
#endif

#endif
