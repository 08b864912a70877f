/* Makes an operation for the kernels out of a rule, and adds `init` and `accumulate` to it.
 *
 * A rule is made from the call. It has the types Input and Value; identity() and combine(left,
 * right); lift(input), which makes a Value of an element; and read(output, offset) and
 * write(output, offset, value). */
#ifndef KERNELS_REFERENCE_NATIVE_REDUCE_REDUCTION_CUH
#define KERNELS_REFERENCE_NATIVE_REDUCE_REDUCTION_CUH

#include "kernels/reference/native/fold/launch.cuh"
#include "kernels/reference/native/reduce/operations.h"

namespace fold {

/* The host reads `init`, which need not be aligned. */
template <class Element>
__host__ __device__ Element read_element(const void *data, int64_t offset) {
#ifdef __CUDA_ARCH__
    return static_cast<const Element *>(data)[offset];
#else
    Element element;
    memcpy(static_cast<void *>(&element), static_cast<const char *>(data) + offset * sizeof element,
           sizeof element);
    return element;
#endif
}

/* The parts of a rule that only convert types. */
template <class Element, class Output = Element> struct Converting {
    using Input = Element;
    using Value = Widened<Output>;

    explicit Converting(const assay_call *) {
    }

    __device__ Value lift(Input input) const {
        return static_cast<Value>(input);
    }

    __host__ __device__ Value read(const void *output, int64_t offset) const {
        return static_cast<Value>(read_element<Output>(output, offset));
    }

    __device__ void write(void *output, int64_t offset, Value value) const {
        static_cast<Output *>(output)[offset] = static_cast<Output>(value);
    }
};

template <class Rule> struct Reduction : Rule {
    using Input = typename Rule::Input;
    using Local = typename Rule::Value;
    using Total = Local;

    Total init{};
    bool has_init = false;
    bool accumulates;

    explicit Reduction(const assay_call *call)
        : Rule(call), accumulates(assay_attribute_find(call, "accumulate") != nullptr) {
        if (const assay_attribute *given = assay_attribute_find(call, "init")) {
            init = Rule::read(given->value, 0);
            has_init = true;
        }
    }

    __device__ Local start() const {
        return Rule::identity();
    }

    __device__ Local take(Local local, Input input, uint32_t) const {
        return Rule::combine(local, Rule::lift(input));
    }

    /* Only the last step waits for the packet before. */
    __device__ Local take_packet(Local local, uint4 words, uint32_t) const {
        auto packet = bits_as<Packet<Input>>(words);
        Local own = Rule::lift(packet.at[0]);
#pragma unroll
        for (int i = 1; i < per_packet<Input>; i++) {
            own = Rule::combine(own, Rule::lift(packet.at[i]));
        }
        return Rule::combine(local, own);
    }

    template <class Index> __device__ Local renumber(Local local, Index, Index) const {
        return local;
    }

    __device__ void store(void *output, int64_t offset, Total total) const {
        if (has_init || accumulates) {
            total = Rule::combine(has_init ? init : Rule::read(output, offset), total);
        }
        Rule::write(output, offset, total);
    }
};

} // namespace fold

#endif
