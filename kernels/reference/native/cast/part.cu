/* Converts between float dtypes with the GPU's integer arithmetic, as `cpu` does. */
#include "kernels/common/float_codec.h"
#include "kernels/common/map_elements.cuh"
#include "kernels/common/parts.h"

namespace {

struct recoded_element {
    float_codec from, to;
    const void *input;
    int64_t stride;
    void *output;

    __device__ uint64_t load(int64_t i) const {
        return codec_load(&from, input, i * stride);
    }

    __device__ void store(int64_t i, uint64_t bits) const {
        codec_store(&to, output, i, float_convert(&from, &to, bits));
    }
};

assay_status supports(assay_call *call) {
    return assay_promise(call, "deterministic=yes overflow=%s",
                         call->outputs->dtype.code == ASSAY_E4M3 ? "nan" : "inf");
}

assay_status run(assay_call *call) {
    const assay_tensor &input = call->inputs[0];
    const assay_tensor &output = call->outputs[0];
    return device_loop::run(call, recoded_element{float_codec_of(input.dtype),
                                                  float_codec_of(output.dtype), input.data,
                                                  input.strides[0], output.data});
}

constexpr assay_target describe_part() noexcept {
    assay_target table{};
    table.name = "cast";
    table.attributes = "out_dtype strided";
    table.supports = supports;
    table.run = run;
    return table;
}

} // namespace

TARGET_PART(cast) = describe_part();
