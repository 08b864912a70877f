version: 1
family: rng
define:
  defined: &defined [raw, uniform, normal, lognormal]
  types: &types [u32, u64, f32, f64]
  floats: &floats [f32, f64]
  counts: &counts [i32, u32, i64, u64, f32, f64]
  real: &real [uniform, normal, lognormal]
  quasi: &quasi [sobol32, scrambled-sobol32, sobol64, scrambled-sobol64]
  # The generators whose host set-up is quick. `own` is XORWOW in cuRAND.
  quick: &quick [philox, mtgp32]
  slow: &slow [mrg32k3a, mt19937]
cases:
  # Any target's own generator.
  - {op: raw, dtype: u32, check: [values, lengths, repeat, seeds, split, statistics]}
  - {op: [uniform, normal], dtype: f32, check: [values, lengths, split]}
  - {op: *defined, dtype: *types, check: [lengths, repeat, seeds, split, statistics], tier: standard}
  - {op: *defined, dtype: *types, check: offset, offset: [4097, 2^32+1], tier: standard}
  - {op: *real, dtype: *floats, tier: standard}
  - {op: [normal, lognormal], dtype: *floats, check: [values, statistics, lengths], mean: -3, stddev: 0.25, tier: standard}
  - {op: raw, dtype: u32, check: offset, offset: [1, 2^32+1]}
  - {op: raw, dtype: u32, check: offset, offset: [3, 262145, 2^63-1], tier: standard}
  - {op: uniform, dtype: f32, check: offset, offset: [1, 3], tier: standard}
  - {op: raw, dtype: u32, offset: [3, 2^32-5, 2^50+1], tier: standard}
  # Few, because each starts a process.
  - {op: raw, dtype: [u32, u64], check: restart, tier: standard}
  - {op: [uniform, normal], dtype: f32, check: restart, tier: standard}
  - {op: uniform, dtype: f32, check: geometry, tier: standard}
  - {op: normal, dtype: f64, check: geometry, offset: 3, tier: standard}
  # Long enough for several passes of any grid, and to meet a word that rounds to an end of the range.
  - {op: raw, dtype: u32, size: 2^23+3, tier: standard}
  - {op: uniform, dtype: f32, size: 2^25+1, tier: standard, host_tier: full}
  - {op: uniform, dtype: f32, size: 2^28+1, tier: full}
  - {op: normal, dtype: *floats, size: 2^24+2, tier: full}
  - {op: raw, dtype: u32, generator: philox, size: 2^32+5, tier: full}
  - {op: [uniform, normal], dtype: *floats, check: statistics, size: 2^26, tier: full}

  # Successive calls, short and longer than a pass of any grid, and the low bits.
  - {op: [raw, uniform, normal], dtype: [u32, u64, f32], check: successive}
  - {op: *defined, dtype: *types, check: successive, size: [3, 1024, 1025], tier: standard}
  - {op: [raw, uniform, normal], dtype: *types, check: successive, size: 2^21+3, tier: standard}
  - {op: poisson, dtype: *counts, check: successive, rate: [4, 1000], seed: 7, tier: standard}
  - {op: [raw, normal], dtype: [u32, f32, f64], check: successive, generator: *quick, tier: standard}
  - {op: *defined, dtype: *types, check: [successive, bits], generator: [*quick, *slow], tier: full}
  - {op: uniform, dtype: f32, check: bits}
  - {op: *defined, dtype: *types, check: bits, tier: standard}
  # A counter that is kept in a float repeats itself this far out.
  - {op: [raw, uniform], dtype: *types, check: period, offset: [2^32+1, 2^60+1], size: 4096, tier: standard}

  # Poisson: both sides of the rates at which libraries change method, and counts past 32 bits.
  - {op: poisson, dtype: u32, check: lengths}
  - {op: poisson, dtype: u32, check: statistics, rate: [0.05, 1, 9.9, 10, 33, 63, 65, 999, 2001, 4001, 400000], tier: standard}
  - {op: poisson, dtype: [i64, f64], check: statistics, rate: [1, 12, 100, 5000, 1e10], tier: standard}
  - {op: poisson, dtype: [i32, f32], check: statistics, rate: [4, 1e6], tier: standard}
  # With a fixed seed, because one word in 2^32 makes cuRAND read past its table.
  - {op: poisson, dtype: u32, check: [repeat, split], rate: [1, 100], seed: 7, tier: standard}
  - {op: poisson, dtype: *counts, check: [repeat, seeds, split], rate: [4, 1000], seed: 7, size: 8192, tier: standard}
  - {op: poisson, dtype: *counts, check: offset, offset: [4097, 2^32+1], rate: [4, 1000], seed: 7, size: 1024, tier: standard}

  # Value by value, past each generator's round of subsequences.
  - {op: raw, dtype: u32, generator: [philox, xorwow, sobol32]}
  - {op: *real, dtype: *floats, generator: [philox, *quasi], tier: standard}
  - {op: raw, dtype: [u32, u64], generator: *quasi, dimensions: 7, size: 4099, offset: 2^32-2000, tier: standard}
  - {op: raw, dtype: [u32, u64], generator: *quasi, dimensions: 20000, size: 33, tier: standard}
  - {op: raw, dtype: u32, generator: mrg32k3a, ordering: legacy, offset: [0, 2^32+4097], tier: standard}
  - {op: *real, dtype: *floats, generator: mrg32k3a, ordering: legacy, tier: standard}
  - {op: [raw, normal], dtype: [u32, f32], generator: mrg32k3a, tier: standard, host_tier: full}
  - {op: raw, dtype: u32, generator: philox, offset: [262143, 2^34+1, 2^63-1], tier: standard}
  - {op: [uniform, normal], dtype: *floats, generator: philox, offset: 2^33+1, tier: standard}
  - {op: raw, dtype: u32, ordering: [default, best, legacy], tier: standard}
  - {op: raw, dtype: u32, generator: philox, ordering: [best, legacy], tier: standard}

  # The words of all ones and all zeros, through each conversion.
  - {op: [uniform, normal], dtype: f32, generator: philox, seed: 1, offset: [9358908424, 32720611976], size: 8}
  - {op: [uniform, normal], dtype: *floats, generator: sobol32, offset: 0xAAAAAAAA, size: 2, tier: standard}

  # Every distribution of every generator.
  - {op: raw, dtype: u32, check: statistics, generator: *quick, tier: standard}
  - {op: *real, dtype: *floats, check: statistics, generator: *quick, tier: standard}
  - {op: poisson, dtype: u32, check: statistics, generator: *quick, rate: [4, 5000], tier: standard}
  - {op: raw, dtype: u32, check: statistics, generator: *slow, tier: standard, host_tier: full}
  - {op: *real, dtype: *floats, check: statistics, generator: *slow, tier: standard, host_tier: full}
  - {op: poisson, dtype: u32, check: statistics, generator: *slow, rate: 4, tier: standard, host_tier: full}
  - {op: *defined, dtype: *types, check: statistics, generator: *quasi, dimensions: 3, size: 2^16, tier: standard}
  - {op: poisson, dtype: u32, check: statistics, generator: *quasi, rate: 40, dimensions: 3, size: 2^16, tier: standard}
  - {op: poisson, dtype: u32, check: statistics, generator: [*slow, *quasi], rate: [0.5, 1500, 5000], tier: full}

  # Seeds, offsets, split calls and lengths.
  - {op: raw, dtype: u32, check: [seeds, split, lengths], generator: *quick, tier: standard}
  - {op: raw, dtype: u32, check: [seeds, split], generator: *slow, tier: standard, host_tier: full}
  - {op: raw, dtype: u32, check: offset, generator: mrg32k3a, ordering: legacy, offset: 4097, tier: standard}
  - {op: [raw, normal], dtype: [u32, f32, f64], check: offset, generator: philox, offset: [1, 3, 4097, 2^32+1], tier: standard}
  - {op: [normal, lognormal], dtype: *floats, check: [split, lengths], generator: philox, tier: standard}
  - {op: poisson, dtype: u32, check: offset, generator: philox, offset: 3, rate: [1, 5000], seed: 7, tier: standard}
  - {op: raw, dtype: [u32, u64], check: offset, generator: *quasi, dimensions: 2, offset: 2^32+3, tier: standard}
  - {op: raw, dtype: [u32, u64], check: [split, lengths], generator: [sobol32, scrambled-sobol64], dimensions: 3, tier: standard}
  - {op: raw, dtype: u32, check: [repeat, statistics], generator: xorwow, ordering: seeded, tier: standard}
  - {op: raw, dtype: u32, check: [repeat, statistics], ordering: dynamic, tier: standard, host_tier: full}
  - {op: raw, dtype: u32, check: restart, generator: [philox, mtgp32, *slow], tier: full}
  - {op: *real, dtype: *floats, check: [repeat, split, lengths], generator: [mtgp32, *quasi], tier: full}
  - {op: *real, dtype: *floats, check: [repeat, split, lengths], generator: mrg32k3a, ordering: legacy, tier: full}

  # The host generator against the device's.
  - {op: [raw, uniform, normal], dtype: [u32, f32, f64], check: host, generator: [own, philox], tier: standard, host_tier: full}
  - {op: poisson, dtype: u32, check: host, generator: [own, philox], rate: [100, 5000], seed: 7, tier: standard, host_tier: full}
  - {op: uniform, dtype: f32, check: host, generator: [mtgp32, *quasi], tier: standard, host_tier: full}
  - {op: uniform, dtype: f32, check: host, generator: mrg32k3a, ordering: legacy, tier: standard, host_tier: full}
  - {op: raw, dtype: u32, check: host, generator: xorwow, ordering: seeded, tier: standard, host_tier: full}
  - {op: uniform, dtype: f32, check: host, generator: *slow, tier: full}
  - {op: lognormal, dtype: *floats, check: host, generator: [own, *quick, *quasi], tier: full}

  # Refusals. 101: no generator; 103: wrong type; 104: out of range; 105: length not a multiple.
  - op: script
    dtype: i32
    name: no-generator
    steps:
      - create unknown -> 103
      - seed 1 -> 101
      - offset 1 -> 101
      - ordering default -> 101
      - dimensions 1 -> 101
      - raw u32 4 -> 101
      - raw u64 4 -> 101
      - uniform f32 4 -> 101
      - uniform f64 4 -> 101
      - normal f32 4 -> 101
      - normal f64 4 -> 101
      - lognormal f32 4 -> 101
      - lognormal f64 4 -> 101
      - poisson u32 4 1 -> 101
      - destroy -> 101
  - op: script
    dtype: i32
    name: pseudo-refusals
    generator: [own, *quick]
    steps: &pseudo-refusals
      - seed 2^64-1
      - dimensions 1 -> 103
      - dimensions 0 -> refused
      - ordering quasi -> 104
      - ordering unknown -> 104
      - ordering legacy
      - raw u64 4 -> 103
      - poisson u32 4 0 -> 104
      - poisson u32 4 -1 -> 104
      - raw u32 0
      - uniform f32 3
      # The header has odd counts refused, but three generators of five take them.
      - normal f32 3 -> 0|105
      - normal f64 4097 -> 0|105
      - lognormal f32 1 -> 0|105
      - lognormal f64 3 -> 0|105
  - {op: script, dtype: i32, name: pseudo-refusals, generator: *slow, steps: *pseudo-refusals, tier: standard, host_tier: full}
  - op: script
    dtype: i32
    name: quasi-refusals
    generator: *quasi
    steps:
      - seed 1 -> 103
      - ordering default -> 104
      - ordering best -> 104
      - ordering seeded -> 104
      - ordering legacy -> 104
      - ordering dynamic -> 104
      - ordering quasi
      - dimensions 0 -> 104
      - dimensions 20001 -> 104
      - dimensions 20000
      - dimensions 3
      - uniform f32 4 -> 105
      - normal f64 4 -> 105
      - lognormal f32 4 -> 105
      - poisson u32 4 1 -> 105
      - poisson u32 3 0 -> 104
      - poisson u32 3 400001 -> 104
      - normal f32 3
    tier: standard
  - {op: script, dtype: i32, name: width, generator: [sobol32, scrambled-sobol32], steps: [dimensions 3, raw u64 4 -> 103, raw u32 4 -> 105], tier: standard}
  - {op: script, dtype: i32, name: width, generator: [sobol64, scrambled-sobol64], steps: [dimensions 3, raw u32 4 -> 103, raw u64 4 -> 105], tier: standard}
  - {op: script, dtype: i32, name: rate-limit, generator: xorwow, steps: [poisson u32 4 400001 -> 104, poisson u32 4 400000, ordering seeded], tier: standard}
  - {op: script, dtype: i32, name: orderings, generator: [philox, mrg32k3a, mtgp32], steps: [ordering seeded -> 104, ordering dynamic -> gpu-only, ordering best], tier: standard}
  - {op: script, dtype: i32, name: orderings, generator: mt19937, steps: [ordering seeded -> 104, ordering dynamic -> 104, ordering best -> gpu-only], tier: standard}
  - {op: script, dtype: i32, name: no-offset, generator: [mtgp32, mt19937], steps: [offset 1 -> refused], tier: standard}
