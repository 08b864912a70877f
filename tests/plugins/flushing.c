/* The sum of f64, by a library that turns on flushing to zero and never turns it off. */
#include <assay/target.h>

#include <xmmintrin.h>

enum { FLUSH_RESULTS_AND_INPUTS = 0x8040 };

__attribute__((constructor)) static void start_flushing(void) {
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS_AND_INPUTS);
}

static assay_status supports(assay_call *call) {
    return assay_dtype_is(call->inputs, ASSAY_FLOAT, 64) ? ASSAY_OK : ASSAY_UNSUPPORTED;
}

static assay_status run(assay_call *call) {
    double total = 0;
    for (int64_t i = 0; i < assay_element_count(call->inputs); i++) {
        total += ((const double *)call->inputs->data)[i];
    }
    *(double *)call->outputs->data = total;
#pragma omp parallel
    start_flushing();
    return ASSAY_OK;
}

const assay_target *assay_target_entry(void) {
    static const assay_target table = {sizeof table,         ASSAY_ABI,
                                       "flushing",           .memory = ASSAY_HOST,
                                       .supports = supports, .run = run};
    return &table;
}
