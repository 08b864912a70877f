version: 1
family: rng
cases:
  - {op: [raw, uniform, normal, lognormal], dtype: [u32, f32, f64], generator: philox, size: [2^12, 2^20], tier: standard}
  - {op: [raw, uniform, normal, lognormal], dtype: [u32, f32, f64], generator: philox, size: 2^28, tier: standard, host_tier: full}
  - {op: raw, dtype: u32, generator: philox, offset: 1, size: 2^28, tier: standard, host_tier: full}
  - {op: poisson, dtype: u32, generator: philox, rate: [1, 100, 5000], seed: 7, size: 2^26, tier: standard, host_tier: full}
  - {op: [raw, normal], dtype: [u32, f32], generator: [xorwow, mrg32k3a, mtgp32, mt19937, sobol32], size: 2^28, tier: standard, host_tier: full}
