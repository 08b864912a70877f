version: 1
family: atomics
cases:
  - {op: add, dtype: c64, part: real, cells: 2^14, threads: 4, steps: 4}
  - {op: add, dtype: c128, part: real, threads: 2^14, steps: 4}
  - {op: add, dtype: c64, part: whole, cells: 32, threads: 2^9, steps: 4}
  - {op: exchange, dtype: c128, part: whole, cells: 32, threads: 2^9, steps: 4}
