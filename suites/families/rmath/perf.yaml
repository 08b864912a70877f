version: 1
family: rmath
cases:
  - {op: [exp, sin], dtype: f32, size: 2^23, host_tier: full}
  - {op: [exp, sin], dtype: f64, size: 2^23, tier: standard, host_tier: full}
  - {op: exp, dtype: f32, size: 2^16, tier: full, host_tier: smoke}
