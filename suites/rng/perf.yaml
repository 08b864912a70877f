version: 1
family: rng
cases:
  - {op: [raw, uniform, normal], dtype: [u32, f32], generator: philox, size: 2^28, tier: standard, host_tier: full}
  - {op: [uniform, normal], dtype: f64, generator: philox, size: 2^27, tier: standard, host_tier: full}
  - {op: [raw, uniform, normal], dtype: [u32, f32], generator: philox, size: 2^20}
