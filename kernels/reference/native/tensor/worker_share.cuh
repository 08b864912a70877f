/* What one worker of a streaming block has of each tile, and the weights that go with that. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_WORKER_SHARE_CUH
#define KERNELS_REFERENCE_NATIVE_TENSOR_WORKER_SHARE_CUH

#include "kernels/reference/native/tensor/vector_piece.cuh"
#include "kernels/reference/native/tensor/weights.cuh"

/* A few aligned vectors and, of a ragged row, maybe one element of its ends. Each end has at
 * least half a vector, so that load_shifted stays within the weights. */
template <class Element, bool Aligned> struct worker_share {
    static constexpr int vectors = STREAM_WORKER_BYTES / VECTOR_BYTES;
    static constexpr int vector = vector_length<Element>;
    static constexpr int half = vector / 2;
    using Body = vector_piece<Element, vectors>;

    Element *tile;
    int lane;
    int head;
    int first; /* of its warp's vectors */
    int count; /* of the elements in those */
    int singles;
    int single;

    __device__ worker_share(const row_tile<Element> &whole, int worker)
        : tile(whole.shared), lane(worker % WARP),
          head(Aligned ? 0 : half + (-(vector_phase(tile) + half) & (vector - 1))) {
        constexpr int stretch = WARP * vectors * vector;
        int in_vectors = Aligned ? whole.width : max(whole.width - head - half, 0) & -vector;
        int earlier = worker / WARP * stretch;
        first = head + earlier;
        count = max(min(stretch, in_vectors - earlier), 0);
        singles = Aligned || earlier > 0 ? 0 : whole.width - in_vectors;
        single = lane < head ? lane : in_vectors + lane;
    }

    __device__ bool has_single() const {
        return !Aligned && lane < singles;
    }

    __device__ int offset_of(int place) const {
        return (place * WARP + lane) * vector;
    }

    __device__ bool has_vector(int place) const {
        return offset_of(place) < count;
    }

    __device__ uint4 read_vector(int place) const {
        return has_vector(place) ? vector_at(offset_of(place)) : uint4{};
    }

    __device__ uint4 vector_at(int offset) const {
        return *reinterpret_cast<const uint4 *>(tile + first + offset);
    }

    /* The compiler would branch round each such store, and split some into words. */
    __device__ void write_vector(int place, uint4 bits) const {
        auto to = static_cast<unsigned>(__cvta_generic_to_shared(tile + first + offset_of(place)));
        asm volatile(
            "{.reg .pred p; setp.ne.u32 p, %5, 0; @p st.shared.v4.u32 [%0], {%1, %2, %3, %4};}" ::
                "r"(to),
            "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w), "r"(unsigned{has_vector(place)})
            : "memory");
    }

    __device__ ragged_piece<Body> read() const {
        return {Body(count, lane, WARP, [&](int offset) { return vector_at(offset); }), singles,
                [&] { return static_cast<float>(tile[single]); }};
    }
};

/* The weights of a worker's share, in registers. They serve every row that is aligned alike. */
template <class Operation, class Element, bool Aligned> class held_weights {
    using Share = worker_share<Element, Aligned>;

  public:
    __device__ void load_for(const Share &share, const row_tiling &tiling, int64_t column) {
        if (share.head == head) {
            return;
        }
        head = share.head;
#pragma unroll
        for (int which = 0; which < Operation::weights; which++) {
            const auto *from =
                static_cast<const Element *>(which == 0 ? tiling.weight : tiling.bias) + column;
#pragma unroll
            for (int place = 0; place < Share::vectors; place++) {
                const Element *at = from + share.first + share.offset_of(place);
                vectors[which][place] =
                    share.has_vector(place) ? load_weights<Element, Aligned>(at) : uint4{};
            }
            singles[which] = share.has_single() ? load_weight(from + share.single) : 0;
        }
    }

    __device__ void rewrite(const Share &share, float2 numbers) const {
        if (share.has_single()) {
            Element &x = share.tile[share.single];
            x = static_cast<Element>(
                Operation::apply(static_cast<float>(x), numbers, singles[0], singles[1]));
        }
        constexpr int batch = 2;
#pragma unroll
        for (int done = 0; done < Share::vectors && share.count > 0; done += batch) {
            uint4 x[batch];
#pragma unroll
            for (int j = 0; j < batch; j++) {
                x[j] =
                    apply_to_vector<Operation, Element>(share.read_vector(done + j), numbers,
                                                        vectors[0][done + j], vectors[1][done + j]);
            }
#pragma unroll
            for (int j = 0; j < batch; j++) {
                share.write_vector(done + j, x[j]);
            }
        }
    }

  private:
    int head = -1; /* of the rows that they serve */
    uint4 vectors[2][Share::vectors]{};
    float singles[2]{};
};

#endif
