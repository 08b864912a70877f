/* Plain numbers, for nvcc and for host compilers alike.
 *
 * The kernels are written once, over a `Number` that is a double, a Pair or a Scaled. Each of the
 * three has + - * / < and the functions under "A double as a Number". They use only operations that
 * IEEE 754 defines exactly, and fuse only where they say fma, so all machines agree. */
#ifndef KERNELS_REFERENCE_NATIVE_CMATH_SCALAR_HPP
#define KERNELS_REFERENCE_NATIVE_CMATH_SCALAR_HPP

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>

/* CMATH_RARE keeps code for unusual inputs out of line, which saves registers and compile time. */
#ifdef __CUDACC__
#define CMATH_INLINE __host__ __device__ __forceinline__
#define CMATH_RARE inline __host__ __device__ __noinline__
#else
#define CMATH_INLINE inline
#define CMATH_RARE __attribute__((noinline)) inline
#endif

namespace cmath {

template <class Part> struct Complex { Part re, im; };

CMATH_INLINE uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* For exponents from -1022 to 1023. */
CMATH_INLINE double power_of_two(int exponent) {
    uint64_t bits = static_cast<uint64_t>(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

struct Whole {
    double value;
    int integer;
};

/* The integer nearest to a * b, which is under 2^31 in size. */
CMATH_INLINE Whole nearest_to_product(double a, double b) {
    constexpr double shift = 0x1.8p52; /* leaves the integer in the lowest bits */
    double shifted = std::fma(a, b, shift);
    return {shifted - shift, static_cast<int32_t>(bits_of(shifted))};
}

/* A double as a Number. */

/* The value to about double precision, and what that leaves out. */
CMATH_INLINE double leading(double a) {
    return a;
}

CMATH_INLINE double trailing(double) {
    return 0;
}

CMATH_INLINE bool is_zero(double a) {
    return a == 0;
}

/* floor(log2 |a|), for a normal `a`. */
CMATH_INLINE int exponent_of(double a) {
    return static_cast<int>(bits_of(a) >> 52 & 0x7ff) - 1023;
}

/* a * 2^exponent */
CMATH_INLINE double scale(double a, int exponent) {
    return a * power_of_two(exponent);
}

CMATH_INLINE double root(double a) {
    return std::sqrt(a);
}

/* a + b with a small relative error, however much cancels. */
CMATH_INLINE double cancelling_sum(double a, double b) {
    return a + b;
}

/* For any Number. */

template <class Number> CMATH_INLINE Number negated_if(bool negate, Number a) {
    return negate ? -a : a;
}

template <class Number> CMATH_INLINE bool is_negative(Number a) {
    return std::signbit(leading(a));
}

template <class Number> CMATH_INLINE Number magnitude(Number a) {
    return negated_if(is_negative(a), a);
}

template <class Number> CMATH_INLINE Number clamped(Number a, double limit) {
    return std::fabs(leading(a)) > limit ? Number(std::copysign(limit, leading(a))) : a;
}

} // namespace cmath

#endif
