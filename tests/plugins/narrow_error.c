/* sqrt in c64, correctly rounded but for a hill of error at a place that `seed=N` picks. The hill
 * covers 10^-5 of all bit patterns, and passes 9.5 ULP only within 10^-11 of them. It is a peak, or
 * with `shape=cone` a cone, whose last step but one is 10^4 times as wide as its top. */
#include "kernels/common/parts.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

typedef struct hill {
    double centre[2]; /* as bit patterns */
    int is_cone;
} hill;

static assay_status open_hill(assay_session *session) {
    char seed[32] = "1";
    hill *place = malloc(sizeof *place);
    if (place == NULL) {
        return ASSAY_UNAVAILABLE;
    }
    option_find(session->options, "seed", seed, sizeof seed);
    uint64_t word = strtoull(seed, NULL, 10);
    for (int part = 0; part < 2; part++) {
        word = (word ^ word >> 29) * 0xD1342543DE82EF95U + 0x9E3779B97F4A7C15U;
        place->centre[part] = (double)((word >> 63 << 31) + 0x1000000 + (word >> 20) % 0x7D000000);
    }
    place->is_cone = strstr(session->options, "shape=cone") != NULL;
    session->state = place;
    return ASSAY_OK;
}

/* In whole ULPs, and 10 from the inner radius on. */
static uint32_t height(const hill *place, const uint32_t bits[2]) {
    const double outer = 0x1p32 * sqrt(1e-5 / M_PI);
    const double inner = 0x1p32 * sqrt(1e-11 / M_PI);
    double across = bits[0] - place->centre[0];
    double up = bits[1] - place->centre[1];
    double distance = sqrt(across * across + up * up) + 1;
    if (distance >= outer) {
        return 0;
    }
    return (uint32_t)(10 * (place->is_cone ? (outer - distance) / (outer - inner)
                                           : log(outer / distance) / log(outer / inner)));
}

static assay_status supports(assay_call *call) {
    return assay_op_is(call, "cmath.sqrt") && assay_dtype_is(call->inputs, ASSAY_COMPLEX, 64)
               ? ASSAY_OK
               : ASSAY_UNSUPPORTED;
}

static assay_status run(assay_call *call) {
    const float complex *inputs = call->inputs[0].data;
    for (int64_t i = 0; i < assay_element_count(call->inputs); i++) {
        float complex root = (float complex)csqrt(inputs[i]);
        uint32_t given[2];
        uint32_t result[2];
        memcpy(given, &inputs[i], sizeof given);
        memcpy(result, &root, sizeof result);
        /* Toward zero, since steps past a power of two would count double. */
        result[fabsf(cimagf(root)) > crealf(root)] -= height(call->state, given);
        memcpy((float complex *)call->outputs[0].data + i, result, sizeof result);
    }
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {.size = sizeof table,
                                       .abi = ASSAY_ABI,
                                       .name = "narrow",
                                       .memory = ASSAY_HOST,
                                       .families = "cmath",
                                       .open = open_hill,
                                       .close = free,
                                       .supports = supports,
                                       .run = run};
    return &table;
}
