/* A GPU target for the mock device: `cpu`, from the library path. Once the device has set
 * MOCK_DRIFT, the last bit of the first output is flipped.
 *
 * With MOCK_TARGET it takes all of cpu's families, and has one of these habits:
 *
 *     sound          none
 *     prepares       `prepare` marks the output from another stream, and `run` needs the mark
 *     other-stream   it does not wait for the given stream
 *     unjoined       a byte of the output is finished on another stream
 *     swaps-inputs   it exchanges the first 8 bytes of its two inputs when it is done
 *     counts-trips   each call adds to MOCK_LOG how often the worker has waited for the GPU */
#include "core/text.h"
#include "tests/mocks/stream.h"

#include <assay/target.h>
#include <dlfcn.h>
#include <stdlib.h>

enum { MARK = 0x11 };

static const assay_target *inner;

static bool has_habit(const char *name) {
    return text_equal(getenv("MOCK_TARGET"), name);
}

static unsigned char *first_byte(const assay_tensor *tensor) {
    return (unsigned char *)tensor->data + tensor->byte_offset;
}

/* Without a promise of accuracy, a last bit is within tolerance. */
static assay_status supports(assay_call *call) {
    assay_status status = inner->supports(call);
    if (getenv("MOCK_TARGET") == NULL) {
        snprintf(call->promises, ASSAY_TEXT_SIZE, "deterministic=yes");
    }
    return status;
}

static assay_status prepare(assay_call *call) {
    *first_byte(call->outputs) = MARK;
    return ASSAY_OK;
}

static void swap_words(unsigned char *one, unsigned char *other) {
    uint64_t kept = 0;
    memcpy(&kept, one, sizeof kept);
    memcpy(one, other, sizeof kept);
    memcpy(other, &kept, sizeof kept);
}

static assay_status run(assay_call *call) {
    const mock_stream *stream = call->stream;
    if (!has_habit("other-stream")) {
        stream->catch_up();
    }
    if (has_habit("prepares") && *first_byte(call->outputs) != MARK) {
        return assay_explain(call, ASSAY_ERROR, "what it had prepared was overwritten");
    }
    assay_status status = inner->run(call);
    if (getenv("MOCK_DRIFT") != NULL) {
        *first_byte(call->outputs) ^= 1;
    } else if (has_habit("unjoined")) {
        *first_byte(call->outputs) ^= 0xFF;
        stream->flip_late(first_byte(call->outputs));
    } else if (has_habit("swaps-inputs")) {
        swap_words(first_byte(&call->inputs[0]), first_byte(&call->inputs[1]));
    } else if (has_habit("counts-trips")) {
        const char *path = getenv("MOCK_LOG");
        FILE *log = path != NULL ? fopen(path, "a") : NULL;
        if (log == NULL) {
            return assay_explain(call, ASSAY_ERROR, "cannot open MOCK_LOG");
        }
        fprintf(log, "%d\n", stream->trips);
        fclose(log);
    }
    return status;
}

const assay_target *assay_target_entry(void) {
    static assay_target table;
    void *library = dlopen("cpu.so", RTLD_NOW | RTLD_LOCAL);
    inner = ((const assay_target *(*)(void))dlsym(library, "assay_target_entry"))();
    table = *inner;
    table.name = "native";
    table.families = getenv("MOCK_TARGET") != NULL ? inner->families : "reduce";
    table.memory = ASSAY_CUDA;
    table.supports = supports;
    table.prepare = has_habit("prepares") ? prepare : inner->prepare;
    table.run = run;
    return &table;
}
