# Every real function over every region, and in the full tier over every input that it can.
version: 1
family: rmath
define:
  unary: &unary [exp, expm1, log, log1p, log2, log10, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh,
                 asinh, acosh, atanh, sqrt, cbrt]
  all: &all [*unary, atan2, hypot, pow, divide]
  # Those that CUDA has in 16 bits.
  short: &short [exp, log, log2, log10, sin, cos, tanh, sqrt, divide]
  regions: &regions [ordinary, moderate, wide, near-one, half-pi, exp-edges, extremes, round]
cases:
  - {op: *all, dtype: [f32, f64], region: [special, mixed], samples: 512}
  - {op: *short, dtype: [f16, bf16], region: [special, mixed], samples: 512}

  - {op: *all, dtype: [f32, f64], region: *regions, tier: standard}
  - {op: *short, dtype: [f16, bf16], region: exhaustive, tier: standard}
  - {op: divide, dtype: [f16, bf16], region: *regions, tier: standard}
  - {op: [exp, divide], dtype: [f16, f32, f64], samples: 61, size: [0, 1, 3, 1027], offset: [0, 1],
     tier: standard}

  - {op: *all, dtype: [f32, f64], region: *regions, samples: 2^15, tier: full}
  - {op: *unary, dtype: f32, region: exhaustive, tier: full}
