# A CAS loop costs the square of the threads on a cell, and a target may build any operation but a
# global add or an exchange from one: only those two get more than 2^12 threads.
version: 1
family: atomics
define:
  all: &all [add, sub, exchange, cas, min, max]
  complex: &complex [c64, c128]
  short: &short [f16, bf16]
  floats: &floats [f16, bf16, f32, f64]
  integers: &integers [i8, u8, i16, u16, i32, u32, i64, u64]
  parts: &parts [real, imag, both, whole]
  edges: &edges [special, nan, subnormal]
cases:
  # One thread a cell: what each operation computes, and what it leaves alone.
  - {op: *all, dtype: *complex, part: *parts, cells: 33, threads: 1}
  - {op: *all, dtype: *complex, part: *parts, cells: 128, threads: 1, steps: 3, data: *edges, tier: standard}
  - {op: [add, min, max], dtype: *complex, part: [real, whole], method: cas-loop, cells: 128, threads: 1, steps: 3, data: *edges, tier: standard}
  - {op: *all, dtype: c64, cells: 128, threads: 1, steps: 3, data: [special, nan]}
  - {op: [add, exchange, max], dtype: *complex, cells: 2^16+1, threads: 1, data: random, tier: standard}

  # Views.
  - {op: *all, dtype: *complex, part: [imag, whole], cells: 37, threads: 1, steps: 2, stride: [2, -3], offset: 1, tier: standard}
  - {op: [add, exchange], dtype: *complex, part: real, cells: 11, stride: [3, -1], threads: 4, steps: 2^9}

  # A few threads that meet all the time. With 11 cells, those of a cell are in two warps.
  - {op: *all, dtype: *complex, part: [real, whole], cells: 11, threads: 4, steps: 2^9}
  - {op: *all, dtype: *complex, part: [imag, both, whole], cells: 11, threads: 4, steps: 2^9, data: random, tier: standard}
  - {op: [add, sub, exchange, min, max], dtype: *complex, part: [both, whole], method: cas-loop, cells: 11, threads: 4, steps: 2^9, tier: standard}
  - {op: add, dtype: c64, part: whole, method: cas-loop, cells: 11, threads: 4, steps: 2^9}
  - {op: [add, sub, exchange, cas], dtype: *complex, part: [real, both], threads: 64, steps: 2^8, tier: standard}
  - {op: *all, dtype: *complex, part: [both, whole], cells: 64, threads: 16, steps: 4, data: *edges, tier: standard}
  - {op: [add, max], dtype: *complex, part: [both, whole], method: cas-loop, cells: 64, threads: 16, steps: 4, data: nan, tier: standard}

  # Many warps and blocks on a cell. A CPU gets through a ramp for min or max with its first threads.
  - {op: [add, sub, exchange, cas], dtype: *complex, part: [both, whole], cells: [1, 9], threads: 2^8+1, steps: 16, tier: standard}
  - {op: [min, max], dtype: *complex, cells: [1, 33], threads: 2^8+1, steps: 16, tier: standard, host_tier: full}
  - {op: add, dtype: *complex, part: [real, whole], method: cas-loop, threads: 2^10, steps: 8, data: [exact, random], tier: standard}
  - {op: [add, exchange], dtype: *complex, part: imag, threads: 2^16, data: [exact, random], tier: standard}
  - {op: add, dtype: c64, part: whole, threads: 2^16, tier: standard}
  - {op: add, dtype: c64, part: real, threads: 2^20, tier: standard}
  - {op: [add, sub, exchange], dtype: *complex, threads: 2^20, data: [exact, random], tier: full}
  - {op: [add, cas], dtype: *complex, part: [real, whole], method: [direct, cas-loop], threads: 2^12, steps: 2, tier: full}
  - {op: *all, dtype: *complex, part: [both, whole], cells: 2^10, threads: 32, steps: 64, data: random, tier: full}

  # Numba's own test, but with enough threads to fail an add that is not atomic.
  - {op: add, dtype: c128, part: [real, imag], cells: 32, operand: 1+1i, threads: 32, steps: 32}

  # Shared memory.
  - {op: *all, dtype: *complex, part: real, space: shared, threads: 256, steps: 16, host_tier: full}
  - {op: *all, dtype: *complex, part: [imag, both, whole], space: shared, cells: 5, stride: -2, threads: 100, steps: 16, data: [exact, random], tier: standard, host_tier: full}
  - {op: [add, max], dtype: *complex, part: [both, whole], method: cas-loop, space: shared, threads: 256, steps: 16, tier: standard, host_tier: full}
  - {op: *all, dtype: *complex, space: shared, cells: 128, threads: [1, 8], steps: 3, data: *edges, tier: standard, host_tier: full}

  # Real cells. Those under 32 bits share a word with their neighbours, which other threads update
  # at the same time, and an odd count or offset leaves one to share it with the guard band.
  - {op: *all, dtype: [f16, bf16, f32, i32], cells: 33, threads: 1, steps: 2}
  - {op: *all, dtype: *floats, cells: 67, threads: 1, steps: 3, data: [random, *edges], tier: standard}
  - {op: *all, dtype: *integers, cells: 67, threads: 1, steps: 3, data: special, tier: standard}
  - {op: *all, dtype: [*floats, *integers], cells: 37, threads: 1, steps: 2, stride: -2, offset: 1, tier: standard}
  - {op: [add, max], dtype: [*short, f32, i32], cells: 2^16+1, threads: 1, data: random, tier: standard}
  - {op: [add, max], dtype: *short, method: cas-loop, cells: 67, threads: 1, steps: 3, data: [random, *edges], tier: standard}
  - {op: [add, exchange], dtype: f16, cells: 11, threads: 4, steps: 2^9}
  - {op: *all, dtype: [*floats, *integers], cells: 11, threads: 4, steps: 2^8, offset: 1, tier: standard}
  - {op: *all, dtype: [f16, bf16, i8], cells: 2, threads: 33, steps: 2^6, data: random, tier: standard, host_tier: full}
  - {op: [add, sub, exchange, cas], dtype: [f16, bf16, i8], cells: 2, threads: 4, steps: 2^11, tier: standard}
  - {op: [add, min, max], dtype: *short, method: cas-loop, cells: 11, threads: 4, steps: 2^8, tier: standard}
  - {op: [add, max], dtype: *short, cells: 64, threads: 16, steps: 4, data: *edges, tier: standard}
  - {op: add, dtype: [*floats, i32, u64], cells: 3, threads: 2^10+1, steps: 4, tier: standard}
  - {op: *all, dtype: [f16, bf16, f32, i8, i64], space: shared, cells: 5, threads: 100, steps: 16, tier: standard, host_tier: full}
  - {op: *all, dtype: [*floats, *integers], cells: 2^10+1, threads: 16, steps: 32, data: random, tier: full}
