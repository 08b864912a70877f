/* Converts between float dtypes as IEEE 754 does: overflow gives infinity, or in e4m3 NaN. */
#include "kernels/common/float_codec.h"
#include "kernels/common/parts.h"

enum { PARALLEL_FROM = 1 << 16 };

static assay_status supports(assay_call *call) {
    return assay_promise(call, "deterministic=yes overflow=%s",
                         call->outputs->dtype.code == ASSAY_E4M3 ? "nan" : "inf");
}

static assay_status run(assay_call *call) {
    const assay_tensor *input = call->inputs;
    const assay_tensor *output = call->outputs;
    const float_codec from = float_codec_of(input->dtype);
    const float_codec to = float_codec_of(output->dtype);
    int64_t count = input->shape[0];
#pragma omp parallel for if (count >= PARALLEL_FROM)
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits = codec_load(&from, input->data, i * input->strides[0]);
        codec_store(&to, output->data, i, float_convert(&from, &to, bits));
    }
    return ASSAY_OK;
}

TARGET_PART(cast) = {
    .name = "cast",
    .attributes = "out_dtype strided",
    .supports = supports,
    .run = run,
};
