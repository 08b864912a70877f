version: 1
family: reduce
define:
  rows: &rows {dtype: i32, shape: 3x5, axes: 1}
cases:
  - {op: sum, dtype: [u8, i32], size: 2^16+1}
  - {<<: *rows, op: sum, layout: col}
  - {op: max, dtype: i32, values: [-3, -2], expect: -2}
---
family: argmax
cases:
  - {op: argmin, dtype: f16, shape: 7x9, axes: 0, tier: standard}
---
family: cmath
cases:
  - {op: log, dtype: c64, region: unit-circle, samples: 64}
---
family: rng
cases:
  - {op: raw, dtype: u32, size: 100}
