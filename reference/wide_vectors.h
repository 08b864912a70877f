/* WIDE_VECTORS before a static function compiles it also for AVX2 and AVX-512, to be chosen when
 * the program loads. Large cases spend their time in a few loops, which this makes several times
 * faster. */
#ifndef REFERENCE_WIDE_VECTORS_H
#define REFERENCE_WIDE_VECTORS_H

#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define WIDE_VECTORS __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define WIDE_VECTORS
#endif

#endif
