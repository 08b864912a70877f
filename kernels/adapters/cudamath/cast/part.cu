/* CUDA's conversion intrinsics. Most come in a scalar and a packed form, so elements take turns:
 * the scalar form, the low half of a pair, the high half. A source with no intrinsic to the output
 * is first widened, which is exact. */
#include "kernels/common/map_elements.cuh"
#include "kernels/common/parts.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <type_traits>

namespace {

using fp8 = __nv_fp8_storage_t;
using bfloat = __nv_bfloat16;

enum class turn { scalar, low, high };

template <class Pair> __device__ auto half_of(const Pair &pair, turn taken) {
    return taken == turn::high ? pair.y : pair.x;
}

struct fp8_mode {
    __nv_fp8_interpretation_t from, to;
    __nv_saturation_t saturation;
};

/* In a pair, `other` fills the half that is not taken. */
template <class From>
__device__ fp8 narrow_to_fp8(From own, From other, turn taken, fp8_mode mode) {
    const From x = taken == turn::high ? other : own;
    const From y = taken == turn::high ? own : other;
    const bool scalar = taken == turn::scalar;
    unsigned bits = 0;
    if constexpr (std::is_same_v<From, double>) {
        bits = scalar ? __nv_cvt_double_to_fp8(x, mode.saturation, mode.to)
                      : __nv_cvt_double2_to_fp8x2({x, y}, mode.saturation, mode.to);
    } else if constexpr (std::is_same_v<From, float>) {
        bits = scalar ? __nv_cvt_float_to_fp8(x, mode.saturation, mode.to)
                      : __nv_cvt_float2_to_fp8x2({x, y}, mode.saturation, mode.to);
    } else if constexpr (std::is_same_v<From, __half>) {
        bits = scalar ? __nv_cvt_halfraw_to_fp8(x, mode.saturation, mode.to)
                      : __nv_cvt_halfraw2_to_fp8x2(__half2(x, y), mode.saturation, mode.to);
    } else {
        bits = scalar
                   ? __nv_cvt_bfloat16raw_to_fp8(x, mode.saturation, mode.to)
                   : __nv_cvt_bfloat16raw2_to_fp8x2(__nv_bfloat162(x, y), mode.saturation, mode.to);
    }
    return static_cast<fp8>(taken == turn::high ? bits >> 8 : bits);
}

/* Gives the next wider type that has intrinsics. */
template <class From> __device__ auto widen(From own, From other, turn taken, fp8_mode mode) {
    const From x = taken == turn::high ? other : own;
    const From y = taken == turn::high ? own : other;
    const bool scalar = taken == turn::scalar;
    if constexpr (std::is_same_v<From, fp8>) {
        const auto pair = static_cast<__nv_fp8x2_storage_t>(x | y << 8);
        return scalar ? __half(__nv_cvt_fp8_to_halfraw(x, mode.from))
                      : half_of(__half2(__nv_cvt_fp8x2_to_halfraw2(pair, mode.from)), taken);
    } else if constexpr (std::is_same_v<From, __half>) {
        return scalar ? __half2float(x) : half_of(__half22float2(__half2(x, y)), taken);
    } else if constexpr (std::is_same_v<From, bfloat>) {
        return scalar ? __bfloat162float(x)
                      : half_of(__bfloat1622float2(__nv_bfloat162(x, y)), taken);
    } else {
        return static_cast<double>(own);
    }
}

template <class To, class From> __device__ To narrow(From own, From other, turn taken) {
    if constexpr (std::is_same_v<From, float>) {
        const float2 pair = taken == turn::high ? float2{other, own} : float2{own, other};
        if constexpr (std::is_same_v<To, __half>) {
            return taken == turn::scalar ? __float2half_rn(own)
                                         : half_of(__float22half2_rn(pair), taken);
        } else {
            return taken == turn::scalar ? __float2bfloat16_rn(own)
                                         : half_of(__float22bfloat162_rn(pair), taken);
        }
    } else if constexpr (std::is_same_v<To, __half>) {
        return __double2half(own);
    } else if constexpr (std::is_same_v<To, bfloat>) {
        return __double2bfloat16(own);
    } else {
        return __double2float_rn(own);
    }
}

template <class To, class From>
__device__ To convert(From own, From other, turn taken, fp8_mode mode) {
    if constexpr (sizeof(To) == 1 && sizeof(From) > 1) {
        return narrow_to_fp8(own, other, taken, mode);
    } else if constexpr (std::is_same_v<To, From> && sizeof(To) > 1) {
        return own;
    } else if constexpr (sizeof(From) > sizeof(To)) {
        return narrow<To>(own, other, taken);
    } else {
        return convert<To>(widen(own, other, taken, mode), widen(other, own, turn::scalar, mode),
                           taken, mode);
    }
}

template <class From, class To> struct converted_element {
    struct neighbours {
        From own, other;
    };

    const From *input;
    To *output;
    fp8_mode mode;

    __device__ neighbours load(int64_t i) const {
        return {input[i], input[i > 0 ? i - 1 : 0]};
    }

    __device__ void store(int64_t i, const neighbours &given) const {
        output[i] = convert<To>(given.own, given.other, static_cast<turn>(i % 3), mode);
    }
};

/* Calls `work` with a value of the tensor's element type. */
template <class Work> assay_status with_type_of(const assay_tensor &tensor, Work work) {
    switch (tensor.dtype.bits) {
    case 8:
        return work(fp8{});
    case 16:
        return tensor.dtype.code == ASSAY_BFLOAT ? work(bfloat{}) : work(__half{});
    case 32:
        return work(float{});
    default:
        return work(double{});
    }
}

__nv_fp8_interpretation_t interpretation_of(const assay_tensor &tensor) {
    return tensor.dtype.code == ASSAY_E4M3 ? __NV_E4M3 : __NV_E5M2;
}

/* The state is the mode in which values are converted to FP8. */
assay_status choose_saturation(assay_session *session) {
    static __nv_saturation_t saturating = __NV_SATFINITE;
    static __nv_saturation_t overflowing = __NV_NOSAT;
    char value[ASSAY_TEXT_SIZE] = "yes";
    option_find(session->options, "saturate", value, sizeof value);
    const bool saturates = strcmp(value, "yes") == 0;
    if (!saturates && strcmp(value, "no") != 0) {
        snprintf(session->message, ASSAY_TEXT_SIZE, "saturate is yes or no");
        return ASSAY_REFUSED;
    }
    session->state = saturates ? &saturating : &overflowing;
    return ASSAY_OK;
}

__nv_saturation_t saturation_of(const assay_call *call) {
    return *static_cast<const __nv_saturation_t *>(call->state);
}

assay_status run(assay_call *call) {
    const assay_tensor &input = call->inputs[0];
    const assay_tensor &output = call->outputs[0];
    const fp8_mode mode = {interpretation_of(input), interpretation_of(output),
                           saturation_of(call)};
    return with_type_of(input, [&](auto from) {
        return with_type_of(output, [&](auto to) {
            using From = decltype(from);
            using To = decltype(to);
            return device_loop::run(
                call, converted_element<From, To>{static_cast<const From *>(input.data),
                                                  static_cast<To *>(output.data), mode});
        });
    });
}

assay_status supports(assay_call *call) {
    const assay_dtype to = call->outputs[0].dtype;
    const char *unsaturated = to.code == ASSAY_E4M3 ? "nan" : "inf";
    return assay_promise(call, "deterministic=yes overflow=%s",
                         to.bits == 8 && saturation_of(call) == __NV_SATFINITE ? "saturate"
                                                                               : unsaturated);
}

constexpr assay_target describe_part() noexcept {
    assay_target table{};
    table.name = "cast";
    table.attributes = "out_dtype";
    table.open = choose_saturation;
    table.supports = supports;
    table.run = run;
    return table;
}

} // namespace

TARGET_PART(cast) = describe_part();
