/* What the files of the CUDA module share. */
#ifndef RUNNER_DEVICE_CUDA_DEVICE_CUH
#define RUNNER_DEVICE_CUDA_DEVICE_CUH

#include "runner/device/device.h"

#include <cstdio>
#include <cuda_runtime.h>

/* In pinned host memory that kernels can reach. */
struct gate {
    unsigned opened; /* the number of the last hold that the host let go */
    unsigned expired;
    float gigahertz;
};

/* In device memory. */
struct device_words {
    unsigned long long checksum;
    unsigned long long sink; /* keeps timed reads from being optimised away */
    unsigned gathered;       /* the number of the last crowd that has begun to run */
    unsigned dispersed;
};

enum chore_kind { CHORE_PAINT, CHORE_INVERT, CHORE_COPY, CHORE_CHECKSUM, CHORE_STORE_CHECKSUM };

struct chore {
    union {
        uint4 repeated;
        const unsigned char *from;
    };
    unsigned char *at;
    size_t size : 56;
    size_t kind : 8;
};

enum { CHORES_MAX = 31 };

struct chore_list {
    chore jobs[CHORES_MAX];
    unsigned count;
};

struct cuda_device : device {
    chore_list chores; /* not yet launched */
    gate *shared;
    device_words *words;
    cudaStream_t crowd_stream;
    cudaEvent_t crowd_due;
    cudaEvent_t started;
    cudaEvent_t stopped;
    unsigned long long last_stream; /* the number of the last that we made */
    bool other_streams;
    unsigned holds;
    unsigned crowds;
    int resident_threads; /* on the whole device */
    float rated_gigahertz;
};

inline cuda_device *cuda_of(device *self) {
    return static_cast<cuda_device *>(self);
}

/* Launches the waiting chores first, so that what is then put on the stream comes after them. */
cudaStream_t stream_of(device *self);

inline bool succeeded(char *error, cudaError_t result) {
    if (result != cudaSuccess) {
        snprintf(error, DEVICE_TEXT_SIZE, "%s (%s)", cudaGetErrorString(result),
                 cudaGetErrorName(result));
        (void)cudaGetLastError();
    }
    return result == cudaSuccess;
}

inline bool launched(device *self) {
    return succeeded(self->error, cudaGetLastError());
}

void add_memory_methods(device *self);
void add_chore_methods(device *self);
void add_clock_methods(device *self);
void add_fence_methods(device *self);
void add_capture_methods(device *self);

bool prepare_crowd(device *self);

/* Before we make the context: one that is there already may have streams. */
bool note_earlier_streams(device *self);

/* The routines. Their arguments are a unit_round (units.h), a peer_memory (peer.h) and a
 * screen_round (suites/engines/hunt/screen.h). */
bool check_units(device *self, const device_tensor *tensors, void *arguments);
bool open_peer(device *self, const device_tensor *tensors, void *arguments);
bool close_peer(device *self, const device_tensor *tensors, void *arguments);
bool screen_fill(device *self, const device_tensor *tensors, void *arguments);
bool screen_measure(device *self, const device_tensor *tensors, void *arguments);

#endif
