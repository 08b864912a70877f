# On a CPU, contended times depend more on the scheduler than on the target.
version: 1
family: atomics
cases:
  - {op: add, dtype: c64, part: real, cells: 2^16, threads: 1, steps: 4}
  - {op: add, dtype: c128, part: real, threads: 2^14, steps: 4, host_tier: full}
  - {op: add, dtype: c64, part: whole, cells: 32, threads: 2^9, steps: 4, host_tier: full}
  - {op: exchange, dtype: c128, part: whole, cells: 32, threads: 2^9, steps: 4, host_tier: full}
