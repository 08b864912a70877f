/* Matrix products on the tensor cores, one instruction after another. They are probes of the
 * hardware: each promises the model of its instruction, and is held to it bit for bit. */
#include "kernels/common/cuda_status.h"
#include "kernels/common/gemm.h"
#include "kernels/reference/native/matmul/tiles.cuh"

#include <algorithm>
#include <optional>

namespace {

/* One block walks the whole of k, so a longer one would take seconds. */
constexpr int64_t longest_k = (1 << 20) + 1024;
constexpr int64_t most_blocks = 1 << 20;

/* With `either`, wgmma takes the products whose rows fill it, so that a sweep meets both. */
enum class instruction { either, mma, wgmma };

/* The driver chooses among the compiled versions, so only the device can say what runs on it. */
struct loaded_code {
    int architecture;
    bool has_wgmma;
};

__device__ loaded_code code_on_device = {compiled_for, has_wgmma};

struct core_choice {
    instruction wanted;
    loaded_code loaded;
};

assay_status open_part(assay_session *session) {
    char name[ASSAY_TEXT_SIZE];
    core_choice choice = {};
    if (option_find(session->options, "instruction", name, sizeof name) != 0) {
        choice.wanted = strcmp(name, "mma") == 0 ? instruction::mma : instruction::wgmma;
        if (choice.wanted == instruction::wgmma && strcmp(name, "wgmma") != 0) {
            snprintf(session->message, ASSAY_TEXT_SIZE, "instruction is mma or wgmma");
            return ASSAY_REFUSED;
        }
    }
    if (cuda_status(session->message, cudaMemcpyFromSymbol(&choice.loaded, code_on_device,
                                                           sizeof choice.loaded)) != ASSAY_OK) {
        return ASSAY_UNAVAILABLE;
    }
    session->state = new core_choice(choice);
    return ASSAY_OK;
}

void close_part(void *state) {
    delete static_cast<core_choice *>(state);
}

std::optional<core_input> input_of(assay_dtype type) {
    switch (type.code) {
    case ASSAY_E4M3:
        return core_input::e4m3;
    case ASSAY_E5M2:
        return core_input::e5m2;
    case ASSAY_BFLOAT:
        return core_input::bf16;
    case ASSAY_FLOAT:
        return type.bits == 64
                   ? std::nullopt
                   : std::optional(type.bits == 16 ? core_input::f16 : core_input::tf32);
    default:
        return std::nullopt;
    }
}

bool uses_wgmma(const core_choice &choice, const gemm &product) {
    return choice.wanted == instruction::wgmma ||
           (choice.wanted == instruction::either && choice.loaded.has_wgmma &&
            product.a.rows >= tile_rows);
}

assay_status supports(assay_call *call) {
    const auto &choice = *static_cast<const core_choice *>(call->state);
    const gemm product = gemm_of(call);
    const std::optional<core_input> input = input_of(product.a.type);
    const bool by_warpgroup = uses_wgmma(choice, product);
    if (!input) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "takes only FP8, f16, bf16 and f32");
    }
    if (by_warpgroup ? !choice.loaded.has_wgmma
                     : choice.loaded.architecture < first_architecture(*input)) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "its code for sm_%d lacks the instruction",
                             choice.loaded.architecture / 10);
    }
    if (product.a.columns > longest_k) {
        return assay_explain(call, ASSAY_UNSUPPORTED, "does not split so long a k");
    }
    return assay_promise(call, "deterministic=yes model=hopper-%s%s",
                         by_warpgroup ? "wgmma" : "mma",
                         input == core_input::tf32 ? " working=tf32" : "");
}

using tile_kernel = void (*)(tiled_product);

template <class Instruction> tile_kernel kernel_for(core_input input) {
    const tile_kernel kernels[] = {multiply_tiles<Instruction, core_input::f16>,
                                   multiply_tiles<Instruction, core_input::bf16>,
                                   multiply_tiles<Instruction, core_input::tf32>,
                                   multiply_tiles<Instruction, core_input::e4m3>,
                                   multiply_tiles<Instruction, core_input::e5m2>};
    return kernels[static_cast<int>(input)];
}

tiled_matrix by_rows(const gemm_matrix &matrix) {
    return {matrix.data, matrix.rows, matrix.batch_stride, matrix.row_stride, matrix.column_stride};
}

assay_status run(assay_call *call) {
    const gemm product = gemm_of(call);
    const gemm_matrix &b = product.b;
    const assay_dtype out = product.out.type;
    const tiled_product work = {by_rows(product.a),
                                {b.data, b.columns, b.batch_stride, b.column_stride, b.row_stride},
                                by_rows(product.out),
                                product.batch,
                                product.a.columns,
                                out.bits == 32             ? core_output::f32
                                : out.code == ASSAY_BFLOAT ? core_output::bf16
                                                           : core_output::f16};
    const int64_t tiles = work.batches * tiles_along(work.a) * tiles_along(work.b);
    const core_input input = input_of(product.a.type).value_or(core_input::f16);
    const tile_kernel kernel = uses_wgmma(*static_cast<const core_choice *>(call->state), product)
                                   ? kernel_for<by_wgmma>(input)
                                   : kernel_for<by_mma>(input);
    if (tiles > 0) {
        kernel<<<static_cast<unsigned>(std::min(tiles, most_blocks)), tile_threads, 0,
                 static_cast<cudaStream_t>(call->stream)>>>(work);
    }
    return launch_status(call);
}

constexpr assay_target describe_part() noexcept {
    assay_target table{};
    table.name = "matmul";
    table.attributes = "out_dtype strided";
    table.open = open_part;
    table.close = close_part;
    table.supports = supports;
    table.run = run;
    return table;
}

} // namespace

TARGET_PART(matmul) = describe_part();
