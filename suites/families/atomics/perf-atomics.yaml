# Throughput by contention. The rows of a group make the same number of updates.
version: 1
family: atomics
define:
  complex: &complex [c64, c128]
  ops: &ops [add, exchange]
cases:
  - {op: *ops, dtype: *complex, part: real, cells: 2^18, threads: 1, steps: 4}
  - {op: *ops, dtype: *complex, part: real, cells: 2^13, threads: 2^5, steps: 4}
  - {op: *ops, dtype: *complex, part: real, cells: 2^8, threads: 2^10, steps: 4}
  - {op: *ops, dtype: *complex, part: real, cells: 2^4, threads: 2^14, steps: 4}
  - {op: *ops, dtype: *complex, part: real, cells: 1, threads: 2^18, steps: 4}

  # Two adds against one of the whole value.
  - {op: add, dtype: c64, part: [both, whole], cells: 2^18, threads: 1, steps: 4}
  - {op: add, dtype: c64, part: [both, whole], cells: 2^8, threads: 2^10, steps: 4}

  # CAS loops and shared memory.
  - {op: add, dtype: *complex, part: whole, method: cas-loop, cells: 2^10, threads: 1, steps: 16}
  - {op: add, dtype: *complex, part: whole, method: cas-loop, cells: 2^5, threads: 2^5, steps: 16}
  - {op: add, dtype: *complex, part: whole, method: cas-loop, cells: 1, threads: 2^10, steps: 16}
  - {op: max, dtype: *complex, part: real, cells: 2^5, threads: 2^5, steps: 2^8, host_tier: full}
  - {op: add, dtype: *complex, part: real, space: shared, cells: 2^10, threads: 1, steps: 16, host_tier: full}
  - {op: add, dtype: *complex, part: real, space: shared, cells: 1, threads: 2^10, steps: 16, host_tier: full}
