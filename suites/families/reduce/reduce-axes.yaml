# Any set of axes of any strided tensor.
version: 1
family: reduce
define:
  all: &all [i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, c64, c128]
  ops: &ops [sum, product, min, max, xor]
  layouts: &layouts [row, col, permuted, padded, gapped, reversed, broadcast]
  subsets: &subsets [0, 1, 2, 0+1, 0+2, 1+2, all]
  short-rows: &short-rows [20011x2, 20011x3, 9001x8, 3001x17, 2003x32, 2003x33, 1009x64, 523x129]
  long-rows: &long-rows [257x255, 256x256, 67x1024, 33x4097, 8x20011, 3x70001, 2x65536]
  draws: &draws [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
cases:
  - {op: sum, dtype: f32, shape: 7x11x13, axes: *subsets, layout: *layouts}
  - {op: max, dtype: i32, shape: 7x11x13, axes: [1, 0+2], layout: *layouts}
  - {op: [sum, min], dtype: [u8, f64], shape: 37x29x43, axes: *subsets, layout: *layouts, tier: standard}
  - {op: *ops, dtype: *all, shape: 131x259, axes: [0, 1], tier: standard}
  - {op: *ops, dtype: *all, shape: 37x29x43, axes: *subsets, layout: *layouts, tier: full}
  - {op: [sum, max], dtype: [i16, f32], size: [5, 70001], layout: [gapped, reversed, broadcast]}

  # Each kind of kernel: short and long rows, along and across memory, with odd pitches.
  - {op: sum, dtype: [f16, f32], shape: [*short-rows, *long-rows], axes: [0, 1], tier: standard}
  - {op: max, dtype: [u8, f64], shape: [*short-rows, *long-rows], axes: [0, 1], tier: standard}
  - {op: sum, dtype: [u8, f32], shape: [2003x32, 67x1024], axes: [0, 1], layout: [row, padded], offset: [0, 1], tier: standard}
  - {op: [sum, max], dtype: *all, shape: [*short-rows, *long-rows], axes: [0, 1], layout: [row, col, padded], tier: full}
  - {op: [sum, max], dtype: f32, shape: [2^20+1x3, 3x2^20+1, 2049x2047], axes: [0, 1], tier: standard}
  - {op: sum, dtype: f32, shape: [2^22x8, 4096x8192], axes: [0, 1], tier: standard, host_tier: full}
  - {op: sum, dtype: f32, shape: 16x32x32x64, axes: [0+2+3, 1+3, 0+2], layout: [row, col], tier: standard}
  - {op: [sum, max], dtype: i32, shape: 3x2x4x3x2x5x2x3, axes: [0+2+4+6, 1+3+5+7, 3, all], layout: *layouts, tier: standard}

  # Rows times row length past 32 bits.
  - {op: sum, dtype: u8, shape: [2^16+1x2^15+1, 2^16+1x2^16+1], axes: [0, 1], tier: full}
  - {op: max, dtype: u8, shape: 3x2^30+1, axes: 1, passes: 2, tier: full}

  # Extents 0 and 1, kept and reduced.
  - {op: sum, dtype: f32, shape: [0x3x4, 3x0x4, 1x5x1], axes: *subsets, keepdims: [false, true]}
  - {op: [product, xor], dtype: i32, shape: [3x4x0, 1x1x1], axes: *subsets, tier: standard}
  - {op: [sum, max], dtype: f32, shape: [0x5, 5x0, 1x5, 5x1], axes: [0, 1], layout: [row, col], init: 42}

  # Init, keepdims, a wider output, and the caller's output accumulated into.
  - {op: sum, dtype: [i32, f32], shape: [5x7x3, 3x20011x2], axes: [1, 0+2], init: 42, keepdims: true}
  - {op: *ops, dtype: [i32, f16, f32], shape: [67x1031, 20011x3], axes: [0, 1], init: 3, tier: standard}
  - {op: [sum, max], dtype: f64, shape: 67x131, axes: [0, 1], init: 0.3333333333333333, data: zeros, tier: standard}
  - {op: [sum, min], dtype: i64, shape: 67x131, axes: [0, 1], init: -0x5555555555555555, data: ones, tier: standard}
  - {op: [sum, max], dtype: f32, shape: [5x7x3, 5x0x3], axes: [1, 0+2], layout: [row, col], accumulate: true}
  - {op: *ops, dtype: [u8, bf16, f64, c64], shape: [67x1031, 20011x3], axes: [0, 1], accumulate: true, tier: standard}
  - {op: sum, dtype: [i8, f16], out_dtype: [i64, f32], shape: [67x1031, 20011x3], axes: [0, 1], tier: standard}

  # The other kinds of data.
  - {op: [min, max], dtype: [i32, i64, f32, f64], shape: 131x259, axes: [0, 1], data: close, tier: standard}
  - {op: [min, max], dtype: f32, shape: 5x3, axes: [0, 1], data: [negative, neg-inf, pos-inf, nan]}
  - {op: sum, dtype: [f16, f32], shape: [20011x5, 5x20011], axes: [0, 1], data: [uniform, wide, cancelling, some-inf], tier: standard}
  - op: [min, max]
    dtype: [f16, f32]
    shape: 131x259
    axes: [0, 1]
    data: [negative, positive, neg-inf, pos-inf, nan, zeros, subnormal]
    tier: standard

  # Shapes, axes and strides that follow the seed.
  - {op: sum, dtype: i32, size: 4096, random: *draws}
  - {op: [sum, max], dtype: [u8, f16, f32, i64], size: [2^10, 2^17], random: *draws, tier: standard}
  - {op: *ops, dtype: *all, size: [2^8, 2^14, 2^20], random: *draws, tier: full}
