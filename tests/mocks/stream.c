#include "tests/mocks/stream.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct queued_work {
    enum { COPY, PAINT, INVERT, ADD_CHECKSUM, STORE_CHECKSUM } kind;
    void *to;
    const void *from;
    size_t bytes;
    pattern repeated;
    void *owned;
} queued_work;

/* A worker opens one GPU. */
static device *attached;
static device at_once;
static mock_stream face;
static queued_work *queue;
static size_t queued, submitted, done;
static bool busy;
static unsigned char *late_byte;

static bool add(queued_work work) {
    queue = memory_grow(queue, queued, sizeof *queue);
    queue[queued++] = work;
    return true;
}

static void carry_out(const queued_work *work) {
    if (work->kind == COPY) {
        at_once.copy(attached, work->to, work->from, work->bytes);
    } else if (work->kind == PAINT) {
        at_once.paint(attached, work->to, work->bytes, &work->repeated);
    } else if (work->kind == INVERT) {
        at_once.invert(attached, work->to, work->bytes);
    } else if (work->kind == ADD_CHECKSUM) {
        at_once.add_checksum(attached, work->from, work->bytes);
    } else {
        at_once.store_checksum(attached, work->to);
    }
    free(work->owned);
}

static void catch_up(void) {
    for (; done < submitted; done++) {
        carry_out(&queue[done]);
    }
    busy = true;
}

static bool submit(device *self) {
    (void)self;
    submitted = queued;
    return true;
}

static bool drain(void) {
    face.trips += busy || queued > 0;
    submit(attached);
    catch_up();
    free(queue);
    queue = NULL;
    queued = submitted = done = 0;
    busy = false;
    return true;
}

static void flip_late(unsigned char *byte) {
    late_byte = byte;
}

static bool wait_for_all(device *self) {
    drain();
    if (late_byte != NULL) {
        *late_byte ^= 0xFF;
    }
    late_byte = NULL;
    return at_once.wait(self);
}

static bool copy(device *self, void *to, const void *from, size_t bytes) {
    (void)self;
    return add((queued_work){COPY, to, from, .bytes = bytes});
}

static bool download(device *self, void *to, const void *from, size_t bytes) {
    return copy(self, to, from, bytes) && drain();
}

static bool upload(device *self, void *to, const void *from, size_t bytes) {
    if ((uintptr_t)from - (uintptr_t)self->staging < STAGING_TOTAL) {
        return download(self, to, from, bytes);
    }
    void *taken = memcpy(memory_array(bytes + 1, 1), from, bytes);
    return add((queued_work){COPY, to, taken, bytes, .owned = taken}) && submit(self);
}

static bool paint(device *self, void *to, size_t bytes, const pattern *repeated) {
    (void)self;
    return bytes == 0 || add((queued_work){PAINT, to, .bytes = bytes, .repeated = *repeated});
}

static bool invert(device *self, void *at, size_t bytes) {
    (void)self;
    return add((queued_work){INVERT, at, .bytes = bytes});
}

static bool add_checksum(device *self, const void *from, size_t bytes) {
    (void)self;
    return add((queued_work){ADD_CHECKSUM, .from = from, .bytes = bytes});
}

/* A kernel can write to no other memory of the host's. */
static bool store_checksum(device *self, uint64_t *to) {
    if ((uintptr_t)to - (uintptr_t)self->staging >= STAGING_TOTAL) {
        abort();
    }
    return add((queued_work){STORE_CHECKSUM, .to = to});
}

static void release(device *self, void *block) {
    drain();
    at_once.release(self, block);
}

static void release_fenced(device *self, void *block, size_t bytes) {
    drain();
    at_once.release_fenced(self, block, bytes);
}

static bool hold(device *self, double seconds) {
    return submit(self) && at_once.hold(self, seconds);
}

static bool crowd(device *self, bool on) {
    return submit(self) && at_once.crowd(self, on);
}

static bool start(device *self) {
    return drain() && at_once.start(self);
}

static bool elapsed(device *self, device_interval *measured) {
    return drain() && at_once.elapsed(self, measured);
}

static bool run_routine(device *self, const char *name, const device_tensor *tensors,
                        void *arguments) {
    return drain() && at_once.run_routine(self, name, tensors, arguments);
}

static void close_gpu(device *self) {
    drain();
    at_once.close(self);
}

void stream_attach(device *gpu) {
    attached = gpu;
    at_once = *gpu;
    face = (mock_stream){.catch_up = catch_up, .flip_late = flip_late};
    gpu->stream = &face;
    gpu->close = close_gpu;
    gpu->release = release;
    gpu->release_fenced = release_fenced;
    gpu->upload = upload;
    gpu->download = download;
    gpu->add_checksum = add_checksum;
    gpu->store_checksum = store_checksum;
    gpu->copy = copy;
    gpu->paint = paint;
    gpu->invert = invert;
    gpu->submit = submit;
    gpu->hold = hold;
    gpu->crowd = crowd;
    gpu->wait = wait_for_all;
    gpu->run_routine = run_routine;
    gpu->start = start;
    gpu->elapsed = elapsed;
}
