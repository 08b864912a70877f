# Every layout in every class of size, views that look dense and are not, and unusual calls.
version: 1
family: reduce
define:
  # With two axes, the layouts that this list leaves out equal one that it has.
  flat: &flat [col, padded, pitched, gapped, reversed, reversed-first, broadcast, broadcast-last, sliding, windows]
  deep: &deep [*flat, permuted, swapped, channels-last, reversed-middle, reversed-last, broadcast-first]
  ops: &ops [sum, product, min, max, xor]
  types: &types [i8, u8, i16, i32, i64, f16, bf16, f32, f64, c64]
  quick: &quick {passes: 1, once: true, tier: standard}
  host: &host {<<: *quick, tier: full, host_tier: standard}
cases:
  # One long axis, in each place, reduced and kept; a length that vectors divide, and one that they
  # do not; no short axis; and lengths that need many blocks.
  - {op: sum, dtype: f32, shape: [4096x4x2, 2x4096x4, 4x2x4096], axes: [0, 1, 2], layout: *deep, once: true, tier: standard}
  - {op: sum, dtype: f32, shape: 3x1031x2, axes: [1, 0+1, 1+2, 0+2, all], layout: *deep, tier: standard}
  - {op: sum, dtype: bf16, shape: 16x272x40, axes: [0, 1, 2], layout: *deep, once: true, tier: standard}
  - {op: sum, dtype: f32, shape: 3x4x1024x8, axes: [2, 1+3], layout: *deep, once: true, tier: standard}
  - {op: sum, dtype: i32, shape: 2x66001x3, axes: 1, layout: *deep, once: true, tier: standard}
  - {op: sum, dtype: f32, shape: [3x66001, 66001x3], axes: [0, 1, all], layout: *flat, once: true, tier: standard}
  - {op: sum, dtype: u8, shape: 1040x1056, axes: [0, 1], layout: *flat, once: true, tier: standard}
  - {op: sum, dtype: f32, shape: 1040x1056, axes: [0, 1], layout: *flat, once: true, tier: full, host_tier: standard}
  - {op: max, dtype: f16, shape: [2x2048x4, 4x3x2048], axes: [1, 2], layout: *deep, passes: 1, once: true, tier: standard}
  - op: [sum, max]
    dtype: [u8, bf16, f32, f64]
    shape: [7x11x13, 4096x4x2, 2x4096x4, 4x2x4096, 3x1031x2, 16x272x40, 2x66001x3]
    axes: [0, 1, 2, 0+1, 0+2, 1+2, all]
    layout: [row, *deep]
    tier: full

  # Each operation and dtype may have a path of its own for long rows of whole vectors.
  - {op: *ops, dtype: *types, shape: 3x4104, axes: [0, 1], layout: [padded, reversed], <<: *quick}
  - {op: *ops, dtype: *types, shape: 3x4104, axes: 1, offset: 1, <<: *quick}
  - {op: sum, dtype: [i8, u8, i16], out_dtype: [i32, u32, i64], shape: 3x4104, axes: [0, 1], <<: *host}
  - {op: sum, dtype: [i32, bf16, f32], shape: 3x70001, axes: 1, init: 3, <<: *host}
  - {op: [sum, min, max], dtype: [f16, bf16, f32], shape: 8x4104, axes: 1, data: [nan, some-inf, neg-inf], <<: *host}

  # Elements that share addresses, as sliding windows do.
  - {op: sum, dtype: f32, shape: 7x11x13, axes: [0, 1, 2, all], layout: [sliding, windows]}
  - {op: [sum, max], dtype: i32, shape: 2x3, strides: [2x1, 1x1, -2x1], axes: [0, 1, all]}
  - {op: [product, min, xor], dtype: [u8, f64], shape: 131x9, axes: 1, layout: sliding, tier: standard}
  - {op: sum, dtype: f32, shape: 3x30x30x3x3, strides: 1024x32x1x32x1, axes: [3+4, 0+3+4, 1+2], tier: standard}

  # Views that span as many elements as they have, without being dense.
  - {op: [sum, max], dtype: f32, shape: 2x2, strides: [0x3, 3x0], axes: [0, 1, all]}
  - {op: [sum, max], dtype: f32, shape: 3x3, strides: 2x2, axes: [1, all]}
  - {op: sum, dtype: [u8, f32], shape: 128x128, strides: [0x129, 129x0, 127x2], axes: [0, 1, all], tier: standard}
  - {op: sum, dtype: i32, shape: 2x2x64, strides: [0x192x1, 96x96x1], axes: [2, 0+1, all], tier: standard}

  # An axis of one element may have any stride.
  - {op: sum, dtype: f32, shape: 1x300x1, strides: [0x1x0, 1x2x1, 7x1x-5], axes: [1, 0+2, all]}

  # Rank 0, and no axes.
  - {op: [sum, product, min, max, xor], dtype: [i32, f32], shape: scalar}
  - {op: [sum, max], dtype: [u8, bf16, f64], shape: scalar, keepdims: [false, true], init: 3, tier: standard}
  - {op: [sum, product, min, max, xor], dtype: [i32, f32], shape: [5, 5x7], axes: none}
  - {op: [sum, max], dtype: f16, shape: [0x3, 1x1, 67x1031], axes: none, layout: [row, col], keepdims: [false, true], tier: standard}
  - {op: sum, dtype: [i8, f32], shape: 5x7, axes: none, init: 3, tier: standard}
  - {op: *ops, dtype: *types, shape: [scalar, 5x7], axes: none, init: 3, <<: *host}

  # Integers summed into a float, which must neither wrap nor lose their sign.
  - {op: sum, dtype: [i8, u8, i32], out_dtype: f32, size: [1, 4099], data: [exact, highest]}
  - op: sum
    dtype: [i8, u8, i16, i32, u32, i64, u64]
    out_dtype: [f32, f64]
    size: 1001
    data: [exact, uniform, highest, lowest]
    tier: standard
  - {op: sum, dtype: [i8, u8], out_dtype: [f16, bf16], size: [3, 1001], data: [exact, highest], tier: standard}
  - {op: sum, dtype: [u8, i32], out_dtype: f32, shape: [67x1031, 20011x3], axes: [0, 1], data: [exact, uniform], tier: standard}
  - {op: sum, dtype: [i8, i32], out_dtype: [f32, f64], size: [0, 70001], init: 0.5, tier: standard}
