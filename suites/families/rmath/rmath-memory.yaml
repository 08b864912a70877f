# The loop around a real function: layouts, calls in place, and lengths past the limits of a launch.
# The points repeat with a prime period, so that no block's results fit in another's place.
version: 1
family: rmath
define:
  unary: &unary [exp, exp2, expm1, log, log1p, log2, log10, sin, cos, tan, asin, acos, atan, sinh, cosh,
                 tanh, asinh, acosh, atanh, sqrt, rsqrt, cbrt, erf, erfc]
  binary: &binary [atan2, hypot, pow, divide]
  quick: &quick [*unary, *binary]
  slow: &slow [erfinv, lgamma]
  all: &all [*quick, *slow]
  types: &types [f16, bf16, f32, f64]
  apart: &apart [pitched, transposed, permuted, stepped, reversed]
  shared: &shared [broadcast, broadcast-last, scalar, window]
  host: &host {samples: 251, once: true, tier: full, host_tier: standard}
  one-power: &one-power {op: pow, dtype: *types, layout: scalar, only: y, tier: full, host_tier: standard}
cases:
  - {op: [exp, divide], dtype: f32, samples: 61, size: 1027, in_place: true}
  - {op: [exp, divide], dtype: f32, shape: 3x5x7, layout: transposed, only: x}

  # Each function may have a loop of its own, or keep a step in its output.
  - {op: *all, dtype: *types, region: mixed, samples: 127, size: 1027, in_place: true, tier: standard}
  - {op: *binary, dtype: *types, region: mixed, samples: 127, size: 1027, in_place: second, tier: standard}
  - {op: *all, dtype: [bf16, f32], samples: 61, shape: 7x19, layout: [transposed, stepped], only: x,
     tier: standard}
  - {op: *binary, dtype: *types, region: [ordinary, round], shape: 7x19, layout: scalar, only: [x, y],
     tier: standard}
  - {op: *all, dtype: *types, samples: 61, shape: 33x35, layout: transposed, only: x, tier: standard}
  - {op: *all, dtype: *types, samples: 61, shape: 2x3x2x3x5, layout: pitched, in_place: true, tier: standard}
  - {op: *all, dtype: *types, samples: 61, size: 65, offset: 1, only: [x, y, out], tier: standard}
  - {op: *binary, dtype: *types, shape: 7x19, layout: broadcast, only: y, in_place: true, tier: standard}

  # Libraries replace pow by something quicker when the power is one of these for the whole tensor.
  - {<<: *one-power, values: [-0, 0.5, -inf, 0.5, -2.5, 0.5, 2.5, 0.5, inf, 0.5]}
  - {<<: *one-power, values: [-0, -0.5, -inf, -0.5, -2.5, -0.5, 2.5, -0.5, inf, -0.5]}
  - {<<: *one-power, values: [-0, 0, -inf, 0, -2.5, 0, nan, 0]}
  - {<<: *one-power, values: [-0, -1, -inf, -1, -2.5, -1, nan, -1]}
  - {<<: *one-power, values: [-0, -2, -inf, -2, -2.5, -2, 300, -2]}
  - {<<: *one-power, values: [-0, 3, -inf, 3, -2.5, 3, nan, 3]}

  # Every layout, for all tensors and for each alone, in short rows and in whole vectors.
  - {op: [exp, divide], dtype: *types, samples: 61, shape: [3x5x7, 4x8x32], layout: [row, *apart],
     tier: standard}
  - {op: [exp, divide], dtype: [f16, f32], samples: 61, shape: [3x5x7, 2x32x32], layout: *apart,
     only: [x, y, out], tier: standard}
  - {op: [exp, divide], dtype: [f16, f32], shape: [3x5x7, 2x4x16], layout: *shared, only: [x, y],
     tier: standard}
  - {op: [exp, divide], dtype: [f16, f32], samples: 61, size: 1027, layout: [stepped, reversed],
     only: [x, y, out], tier: standard}
  - {op: [exp, divide], dtype: [f16, f32], samples: 61, shape: 3x5x7, layout: *apart, in_place: true,
     tier: standard}
  - {op: divide, dtype: f32, shape: 7x19, layout: [transposed, *shared], only: y, in_place: true,
     tier: standard}
  - {op: [exp, divide], dtype: [f16, f32], samples: 61, size: 1024, offset: 1, only: [x, y, out],
     tier: standard}
  - {op: [exp, divide], dtype: [f16, f32], samples: 61, size: [3, 1024], offset: [0, 1], in_place: true,
     tier: standard}

  # More than 65535 rows or columns, and more than 65535 blocks of 8 off the dense path.
  - {op: exp, dtype: f32, samples: 251, shape: [65539x9, 9x65539], layout: [pitched, transposed], only: x,
     tier: standard}
  - {op: divide, dtype: f32, samples: 251, shape: 65539x9, layout: pitched, only: y, tier: standard}
  - {op: *all, dtype: f32, region: mixed, shape: 65539x2, layout: pitched, only: x, <<: *host}

  # More than 65535 blocks of 64, 256 and 512 elements, and an index past what a float holds.
  - {op: *quick, dtype: f32, samples: 251, size: 2^22+3, once: true, tier: standard}
  - {op: *slow, dtype: bf16, samples: 251, size: 2^22+3, once: true, tier: standard}
  - {op: exp, dtype: [f16, f64], samples: 251, size: 2^22+3, tier: standard}
  - {op: exp, dtype: f16, samples: 251, size: 2^22+3, in_place: true, tier: standard}
  - {op: [exp, divide], dtype: f32, samples: 251, size: 2^24+3, tier: standard}
  - {op: exp, dtype: bf16, samples: 251, size: 2^25, tier: standard}
  - {op: exp, dtype: f16, size: 2^24+3, <<: *host}
  - {op: [*unary, *slow], dtype: bf16, size: 2^24+3, <<: *host}
  - {op: [atan2, hypot, pow], dtype: f32, size: 2^24+3, <<: *host}
  - {op: [pow, divide], dtype: [f16, bf16], size: 2^22+3, <<: *host}
  - {op: [log, tanh, sqrt], dtype: f16, size: 2^22+3, <<: *host}
  - {op: [sqrt, divide], dtype: f64, size: 2^22+3, <<: *host}

  # The same for blocks of 1024.
  - {op: *all, dtype: f32, samples: 251, size: 2^26+3, tier: standard, host_tier: full}
  - {op: [exp, divide], dtype: f16, samples: 251, size: 2^26+3, tier: standard, host_tier: full}
  - {op: exp, dtype: f16, samples: 251, shape: 4099x4099, layout: transposed, only: x, tier: standard,
     host_tier: full}
  - {op: *all, dtype: [f16, bf16, f64], samples: 251, size: 2^26+3, tier: full}
  - {op: exp, dtype: f16, samples: 251, size: 2^31+3, tier: full}
