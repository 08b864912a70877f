/* Philox on the CPU. A launch shape is the number of shares that threads take in turn. */
#include "kernels/common/philox_generator.h"

enum { PACKETS_A_SHARE = 16384 };

static assay_status fill_on_threads(assay_call *call, const philox_fill *fill) {
    bool wide = fill->type.bits == 64;
    uint64_t packets = philox_packet_count(fill, fill->action, wide);
    uint64_t shares =
        (uint64_t)attribute_integer(call, "blocks", (int64_t)(packets / PACKETS_A_SHARE + 1));
    uint64_t length = (packets + shares - 1) / shares;
#pragma omp parallel for if (packets > PACKETS_A_SHARE)
    for (uint64_t first = 0; first < packets; first += length) {
        for (uint64_t number = first; number < first + length && number < packets; number++) {
            philox_store_packet(fill, fill->action, wide, number);
        }
    }
    return ASSAY_OK;
}

static assay_status run(assay_call *call) {
    int32_t unreported[RNG_STEPS_MAX];
    bool reports = assay_op_is(call, "rng.script");
    return philox_run(call, fill_on_threads,
                      reports ? call->outputs[call->output_count - 1].data : unreported);
}

TARGET_PART(rng) = {
    .name = "rng",
    .attributes = PHILOX_ATTRIBUTES,
    .supports = philox_supports,
    .run = run,
};
