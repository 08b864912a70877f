version: 1
family: rng
cases:
  - {op: [raw, uniform, normal], dtype: [u32, f32], generator: philox, size: 2^28, tier: standard, host_tier: full}
  - {op: [uniform, normal], dtype: f64, generator: philox, size: 2^27, tier: standard, host_tier: full}
  - {op: raw, dtype: u32, generator: philox, size: 2^23, host_tier: full}
  # On a GPU these take 5 us and vary by a tenth between processes, too much for a gate.
  - {op: [raw, uniform, normal], dtype: [u32, f32], generator: philox, size: 2^20, tier: full, host_tier: smoke}
