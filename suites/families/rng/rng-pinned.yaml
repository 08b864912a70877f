version: 1
family: rng
cases:
  # The seeds at either end. Seed 0 is also the default, and MRG32k3a's textbook state.
  - {op: raw, dtype: u32, generator: [own, philox], seed: [0, 2^64-1], size: 4100, tier: standard}
  - {op: raw, dtype: u32, generator: mrg32k3a, ordering: legacy, seed: [0, 2^64-1], size: 4100, tier: standard}
  # MRG32k3a's largest word comes first.
  - {op: uniform, dtype: [f32, f64], generator: mrg32k3a, ordering: legacy, seed: 1864581849, size: 2, tier: standard}
  - {op: raw, dtype: u32, check: host, generator: mrg32k3a, ordering: legacy, seed: 1864581849, size: 4096, tier: standard, host_tier: full}
  # This seed cancels the constants that cuRAND mixes in, and leaves MRG32k3a's state all zero.
  - {op: uniform, dtype: f32, check: statistics, generator: mrg32k3a, ordering: legacy, seed: 0xAAAAAAAA55555555, size: 1024, tier: standard}
  # Seeds whose two words XOR to the same.
  - {op: raw, dtype: u32, check: seeds, generator: [own, mtgp32], seed: 123, other_seed: 2^32+122, tier: standard}
  # An offset that needs its high word.
  - {op: raw, dtype: u64, generator: [sobol64, scrambled-sobol64], offset: 2^32, size: 2, tier: standard}
  # One round of Philox's subsequences, in which each takes two blocks for its doubles.
  - {op: uniform, dtype: f64, generator: philox, offset: 262144, size: 2, tier: standard}
  # The first word is all ones.
  - {op: poisson, dtype: u32, generator: philox, rate: 999, seed: 1, offset: 9358908426, size: 4096, tier: standard}
  # Counts past 32 bits.
  - {op: poisson, dtype: f64, rate: 1e10, size: 4}
