# What cuda4py's tests ask of cuRAND. They run on device and host generators: the targets `curand`
# and `curand-host`. cuRAND has no getters, so settings are checked through the output.
version: 1
family: rng
cases:
  - {op: raw, dtype: u32, check: [values, repeat, statistics], seed: 123, size: 65536, tier: standard}
  - {op: [uniform, normal, lognormal], dtype: [f32, f64], check: [values, repeat], seed: 123, size: 65536, tier: standard}
  - {op: poisson, dtype: u32, check: [repeat, statistics], seed: 123, size: 65536, tier: standard}
  - {op: raw, dtype: u32, check: seeds, seed: 123, other_seed: 456, size: 65536}
  - op: script
    dtype: i32
    name: mixed-calls
    steps: &mixed
      - seed 123
      - raw u32 65536
      - uniform f32 65536
      - uniform f64 65536
      - normal f32 65536
      - normal f64 65536
      - lognormal f32 65536
      - lognormal f64 65536
      - poisson u32 65536 1
    same_as: *mixed
  - op: script
    dtype: i32
    name: lognormal-is-not-normal
    steps: [seed 123, lognormal f32 65536, lognormal f64 65536]
    differs_from: [seed 123, normal f32 65536, normal f64 65536]
    tier: standard
  - op: script
    dtype: i32
    name: defaults
    steps: [raw u32 65536]
    same_as: [seed 0, offset 0, ordering default, raw u32 65536]
  - op: script
    dtype: i32
    name: default-type
    steps: [create default, raw u32 65536]
    same_as: [create xorwow, raw u32 65536]
    tier: standard
  - op: script
    dtype: i32
    name: seed-keeps-offset
    steps: [offset 4096, seed 123, raw u32 65536]
    same_as: [seed 123, offset 4096, raw u32 65536]
    differs_from: [seed 123, raw u32 65536]
    tier: standard
  - op: script
    dtype: i32
    name: offset-keeps-seed
    steps: [seed 123, offset 4096, offset 8192, raw u32 65536]
    same_as: [offset 8192, seed 123, raw u32 65536]
    differs_from: [offset 8192, raw u32 65536]
    tier: standard
  - {op: raw, dtype: u32, check: offset, seed: 123, offset: [4096, 8192], size: 65536, tier: standard}
  - op: script
    dtype: i32
    name: refusal-changes-nothing
    steps: [seed 123, dimensions 64 -> 103, raw u32 65536]
    same_as: [seed 123, raw u32 65536]
    tier: standard
  - op: script
    dtype: i32
    name: default-quasi
    steps: [create quasi, dimensions 64, raw u32 65536]
    same_as: [create sobol32, dimensions 64, raw u32 65536]
    tier: standard
  - {op: raw, dtype: u32, generator: sobol32, dimensions: 64, size: 1024, tier: standard}
  - {op: script, dtype: i32, name: create-and-destroy, steps: [version, destroy]}
