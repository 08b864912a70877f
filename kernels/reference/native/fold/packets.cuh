/* Reading a contiguous run of elements with aligned 16-byte loads, and nothing outside it. */
#ifndef KERNELS_REFERENCE_NATIVE_FOLD_PACKETS_CUH
#define KERNELS_REFERENCE_NATIVE_FOLD_PACKETS_CUH

#include "kernels/reference/native/fold/schedule.h"

#include <type_traits>

namespace fold {

template <class Element> constexpr int per_packet = FOLD_PACKET_BYTES / sizeof(Element);

template <class Element, int count = per_packet<Element>>
struct alignas(count * sizeof(Element)) Packet {
    Element at[count];
};

template <class To, class From> __host__ __device__ To bits_as(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

/* Packets travel as words, so that narrow elements share registers until they are used. */
template <class Element, int count = per_packet<Element>>
using Words = std::conditional_t<count * sizeof(Element) == sizeof(uint2), uint2, uint4>;

template <class Element, int count = per_packet<Element>>
__device__ Words<Element, count> load_words(const Element *aligned) {
    Words<Element, count> words;
#if __CUDA_ARCH__ >= 800
    /* For loads that are far apart, asking L2 for 256 bytes makes better use of memory's pages. */
    if constexpr (sizeof words == sizeof(uint4)) {
        asm volatile("ld.global.nc.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                     : "l"(aligned));
        return words;
    }
#endif
    words = __ldg(reinterpret_cast<const Words<Element, count> *>(aligned));
    return words;
}

/* A narrow element alone in a register. Left to itself the compiler packs two together, which
 * makes a thread wait for one load before it starts the next. */
template <class Element>
using Register = std::conditional_t<(sizeof(Element) < sizeof(uint32_t)), uint32_t, Element>;

template <class Element> __device__ Register<Element> load_register(const Element *address) {
    Register<Element> value;
    // NOLINTNEXTLINE(bugprone-branch-clone): the instructions differ
    if constexpr (sizeof(Element) == 1) {
        asm volatile("ld.global.nc.u8 %0, [%1];" : "=r"(value) : "l"(address));
    } else if constexpr (sizeof(Element) == 2) {
        asm volatile("ld.global.nc.u16 %0, [%1];" : "=r"(value) : "l"(address));
    } else {
        value = *address;
    }
    return value;
}

template <class Element> __device__ Element element_in(Register<Element> value) {
    return bits_as<Packet<Element, sizeof value / sizeof(Element)>>(value).at[0];
}

/* A run as whole packets, and loose elements before and after them. */
template <class Element> struct Run {
    uint32_t head;
    uint32_t packets;
    uint32_t loose;

    __device__ Run(const Element *data, uint32_t length) {
        uint32_t gap = -static_cast<uint32_t>(reinterpret_cast<uintptr_t>(data));
        head = min(length, gap % FOLD_PACKET_BYTES / uint32_t{sizeof(Element)});
        packets = (length - head) / per_packet<Element>;
        loose = length - packets * per_packet<Element>;
    }

    __device__ uint32_t packet_position(uint32_t packet) const {
        return head + packet * per_packet<Element>;
    }

    __device__ uint32_t loose_position(uint32_t number) const {
        return number < head ? number : number + packets * per_packet<Element>;
    }
};

/* Teams of threads that take turns at a run, each with one round of its loads. */
struct Rota {
    uint32_t team = 0;
    uint32_t teams = 1;
};

/* Shares a run among teams of `lanes` threads. Calls on_packet(words, position) for this thread's
 * packets, in rising order, then on_loose(element, position). */
template <int loads = FOLD_LOADS, class Element, class OnPacket, class OnLoose>
__device__ void visit_run(const Element *data, uint32_t length, uint32_t lane, uint32_t lanes,
                          OnPacket on_packet, OnLoose on_loose, Rota rota = {}) {
    Run<Element> run(data, length);
    run.loose = rota.team == 0 ? run.loose : 0;
    /* Asked for now and used last, it costs no trip to memory of its own. */
    Element loose{};
    if (lane < run.loose) {
        loose = data[run.loose_position(lane)];
    }
#pragma unroll 1
    for (uint32_t first = rota.team * loads * lanes + lane; first < run.packets;
         first += rota.teams * loads * lanes) {
        uint4 words[loads] = {};
#pragma unroll
        for (int i = 0; i < loads; i++) {
            if (first + i * lanes < run.packets) {
                words[i] = __ldg(
                    reinterpret_cast<const uint4 *>(data + run.packet_position(first + i * lanes)));
            }
        }
#pragma unroll
        for (int i = 0; i < loads; i++) {
            if (first + i * lanes < run.packets) {
                on_packet(words[i], run.packet_position(first + i * lanes));
            }
        }
    }
#pragma unroll 1
    for (uint32_t number = lane; number < run.loose; number += lanes) {
        uint32_t position = run.loose_position(number);
        on_loose(number == lane ? loose : data[position], position);
    }
}

} // namespace fold

#endif
