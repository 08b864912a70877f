/* The mock GPU's stream. It does each piece of work as late as CUDA might, so that a wait which the
 * worker forgets gives a wrong result. */
#ifndef TESTS_MOCKS_STREAM_H
#define TESTS_MOCKS_STREAM_H

#include "runner/device/device.h"

/* What a target finds in `call->stream`. */
typedef struct mock_stream {
    /* Does the work that a kernel launched on the stream now would wait for. */
    void (*catch_up)(void);
    /* Flips a byte when the whole device is next waited for, as a kernel on another stream may. */
    void (*flip_late)(unsigned char *byte);
    int trips; /* the waits that had work to wait for */
} mock_stream;

/* Puts a queue in front of the methods of a device that does everything at once. */
void stream_attach(device *gpu);

#endif
