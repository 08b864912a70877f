# What shows only in a long stream: a short period, a counter kept in a float, and rare values.
version: 1
family: rng
define:
  host: &host {tier: full, host_tier: standard}
cases:
  # A counter in f32 stops counting at 2^24, and it may count blocks of four values.
  - {op: uniform, dtype: f32, check: period, tier: standard}
  - {op: raw, dtype: [u32, u64], check: period, size: 2^25+2^18, tier: standard}
  - {op: normal, dtype: f32, check: period, size: 2^24+2^18, tier: standard}
  - {op: [uniform, normal], dtype: f32, check: ends, tier: standard}
  - {op: lognormal, dtype: f32, check: ends, <<: *host}
  # Past 65535 blocks of 64 or 128 values, in the other distributions.
  - {op: [uniform, normal, lognormal], dtype: f64, check: period, size: 2^22+2^18, <<: *host}
  - {op: lognormal, dtype: f32, check: period, size: 2^23+2^18, <<: *host}
  - {op: poisson, dtype: u32, rate: 4, seed: 7, size: 2^22+3, <<: *host}
  - {op: [raw, uniform, normal, lognormal], dtype: [u32, u64, f32, f64], check: period, size: 2^28, tier: full}
  - {op: poisson, dtype: [u32, f64], check: period, rate: 1000, seed: 7, size: 2^26+2^18, tier: full}
  - {op: raw, dtype: u32, check: period, generator: [philox, mtgp32, mrg32k3a, mt19937], tier: full}
  - {op: [uniform, normal], dtype: f32, check: ends, size: 2^30, tier: full}
  - {op: [uniform, normal, lognormal], dtype: [f32, f64], check: ends, tier: full}
  - {op: poisson, dtype: [u32, f64], check: ends, rate: [4, 100], tier: full}
