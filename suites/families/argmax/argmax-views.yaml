# Every layout in every class of size, views that look dense and are not, and rank 0.
version: 1
family: argmax
define:
  # With two axes, the layouts that this list leaves out equal one that it has.
  flat: &flat [col, padded, pitched, gapped, reversed, reversed-first, broadcast, broadcast-last, sliding, windows]
  deep: &deep [*flat, permuted, swapped, channels-last, reversed-middle, reversed-last, broadcast-first]
  quick: &quick {passes: 1, once: true, tier: standard}
cases:
  # One long axis, in each place, reduced and kept; no short axis; and lengths that need many blocks.
  - {op: argmax, dtype: f32, shape: [4096x4x2, 2x4096x4, 4x2x4096], axes: [0, 1, 2], layout: *deep, passes: 1, once: true, tier: standard}
  - {op: argmin, dtype: bf16, shape: 9x259x33, axes: [1, all], layout: *deep, passes: 1, tier: standard}
  - {op: argmax, dtype: f32, shape: [3x66001, 66001x3], axes: [0, 1], layout: *flat, passes: 1, once: true, tier: standard}
  - op: [argmax, argmin]
    dtype: [u8, bf16, f32]
    shape: [7x11x13, 4096x4x2, 2x4096x4, 4x2x4096, 3x1031x2, 16x272x40, 2x66001x3]
    axes: [0, 1, 2, all]
    layout: [row, *deep]
    tier: full

  # Logits whose rows are padded, and NaNs of either sign in long rows.
  - {op: [argmax, argmin], dtype: [f16, bf16, f32], shape: 3x50257, axes: 1, layout: [pitched, gapped], <<: *quick}
  - {op: [argmax, argmin], dtype: [f16, bf16, f32], shape: 16x4104, axes: 1, data: nan, <<: *quick, tier: full, host_tier: standard}

  # Elements that share addresses, as sliding windows do.
  - {op: argmax, dtype: f32, shape: 7x11x13, axes: [0, 1, 2, all], layout: [sliding, windows]}
  - {op: argmin, dtype: i32, shape: 2x3, strides: [2x1, 1x1, -2x1], axes: [0, 1, all]}

  # Views that span as many elements as they have, without being dense.
  - {op: argmax, dtype: f32, shape: 2x2, strides: [0x3, 3x0], axes: [0, 1, all]}
  - {op: [argmax, argmin], dtype: f32, shape: 128x128, strides: [0x129, 129x0, 127x2], axes: [0, 1, all], tier: standard}

  # An axis of one element may have any stride.
  - {op: argmax, dtype: f32, shape: 1x300x1, strides: [0x1x0, 1x2x1, 7x1x-5], axes: [1, all]}

  - {op: [argmax, argmin], dtype: [i32, bf16, f32, f64], shape: scalar}
  - {op: argmax, dtype: f32, shape: scalar, keepdims: true}
