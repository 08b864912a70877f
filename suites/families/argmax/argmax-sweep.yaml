version: 1
family: argmax
define:
  integers: &integers [i8, i16, i32, i64, u8, u16, u32, u64]
  floats: &floats [f16, bf16, f32, f64]
  all: &all [*integers, *floats]
  ops: &ops [argmax, argmin]
  layouts: &layouts [row, col, permuted, padded, gapped, reversed, broadcast]
  edges: &edges
    [2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512,
     513, 1023, 1024, 1025, 2047, 2049, 4095, 4096, 4097, 2^13+1, 2^14-1, 2^14, 2^14+1, 2^16+1, 2^18+1]
  short-rows: &short-rows [20011x2, 20011x3, 9001x8, 3001x17, 2003x32, 2003x33, 1009x64, 523x129]
  long-rows: &long-rows [257x255, 256x256, 67x1024, 33x4097, 8x20011, 3x70001, 2x65536]
  specials: &specials [nan, nan-first, nan-last, all-nan, neg-inf, pos-inf, some-inf, zeros, subnormal]
  draws: &draws [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
cases:
  # Flat, with the extreme and its ties moved over the edges of vectors, warps and blocks.
  - {op: *ops, dtype: *all, size: [1, 4099]}
  - {op: *ops, dtype: [i32, f32], size: 0}
  - {op: *ops, dtype: *all, size: [2, 33, 100003], tier: standard}
  - {op: argmax, dtype: [u8, f16, f32, f64], size: *edges, tier: standard}
  - {op: *ops, dtype: *all, size: *edges, tier: full}
  - {op: *ops, dtype: [u8, f32], size: [1025, 70001], passes: 100, tier: standard}
  - {op: argmax, dtype: f32, size: 2^20+1}
  - {op: *ops, dtype: [u8, f16, f32, i64], size: 2^22+3, tier: standard}
  - {op: argmax, dtype: f32, size: 2^24+5, tier: standard}
  - {op: argmin, dtype: [u8, f32], size: 2^28, tier: standard, host_tier: full}
  - {op: argmax, dtype: u8, size: [2^31-1, 2^31, 2^31+1, 2^32-1, 2^32, 2^32+1], passes: 2, tier: full}
  - {op: argmin, dtype: f16, size: 2^32+5, passes: 3, tier: full}

  # The base moved by each element within 16 bytes.
  - {op: argmax, dtype: [u8, f16, f32, f64], size: [3, 4099], offset: 1}
  - {op: argmax, dtype: u8, size: [13, 70001], offset: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], tier: standard}
  - {op: argmin, dtype: f16, size: [5, 70001], offset: [1, 2, 3, 4, 5, 6, 7], tier: standard}
  - {op: *ops, dtype: f32, size: [2, 70001], offset: [1, 2, 3], tier: standard}

  # Ties, limits and special values, flat and in rows.
  - {op: *ops, dtype: [i32, f32], size: 1000, data: [ties, negative, lowest, highest, *specials]}
  - {op: *ops, dtype: f32, shape: 5x3, axes: [0, 1], data: [ties, neg-inf, pos-inf, nan]}
  - {op: *ops, dtype: *all, size: 70001, data: [ties, negative, positive, wide, limits, lowest, highest], tier: standard}
  - {op: *ops, dtype: *floats, size: [3, 70001], data: *specials, tier: standard}
  - {op: *ops, dtype: [i8, f16, f32], shape: 131x259, axes: [0, 1], data: [ties, lowest, highest, *specials], tier: standard}
  - {op: argmax, dtype: f32, shape: [20011x3, 3x70001], axes: [0, 1], data: [ties, nan, neg-inf, zeros], tier: standard}

  # A winner one step from all the others, which a comparison in a narrower type cannot see.
  - {op: *ops, dtype: [i32, i64, f64], size: 1000, data: close}
  - {op: *ops, dtype: *all, size: [3, 70001], data: close, tier: standard}
  - {op: *ops, dtype: [i32, i64, f32, f64], shape: 131x259, axes: [0, 1], data: close, tier: standard}

  # Each axis of each layout, and the flat index in both orders.
  - {op: argmax, dtype: f32, shape: 7x11x13, axes: [0, 1, 2, all], layout: *layouts}
  - {op: *ops, dtype: [i32, f32], shape: 7x11x13, layout: [row, col, permuted], order: storage}
  - {op: argmin, dtype: [u8, f64], shape: 37x29x43, axes: [0, 1, 2, all], layout: *layouts, tier: standard}
  - {op: argmax, dtype: f32, shape: 37x29x43, axes: [0, 1, 2, all], layout: *layouts, data: ties, tier: standard}
  - {op: *ops, dtype: *all, shape: 131x259, axes: [0, 1], tier: standard}
  - {op: *ops, dtype: *all, shape: 37x29x43, axes: [0, 1, 2, all], layout: *layouts, tier: full}
  - {op: *ops, dtype: [i16, f32], size: [5, 70001], layout: [gapped, reversed, broadcast]}
  - {op: argmax, dtype: i32, shape: 3x2x4x3x2x5x2x3, axes: [0, 3, 7, all], layout: *layouts, tier: standard}
  - {op: argmax, dtype: f32, shape: [1x5x1, 3x1x4], axes: [0, 1, 2, all], keepdims: [false, true]}
  - {op: argmax, dtype: f32, shape: 0x5, axes: [0, 1]}

  # Short and long rows, along and across memory.
  - {op: argmax, dtype: [f16, f32], shape: [*short-rows, *long-rows], axes: [0, 1], tier: standard}
  - {op: argmin, dtype: [u8, f32], shape: [2003x32, 67x1024], axes: [0, 1], layout: [row, padded], offset: [0, 1], tier: standard}
  - {op: *ops, dtype: *all, shape: [*short-rows, *long-rows], axes: [0, 1], layout: [row, col, padded], tier: full}
  - {op: argmax, dtype: f32, shape: [2^20+1x3, 3x2^20+1, 2049x2047], axes: [0, 1], tier: standard}
  - {op: argmax, dtype: f32, shape: [2^22x8, 4096x8192], axes: [0, 1], tier: standard, host_tier: full}
  - {op: argmax, dtype: u8, shape: [2^16+1x2^15+1, 2^16+1x2^16+1], axes: [0, 1], passes: 2, tier: full}

  # Shapes, axes and strides that follow the seed.
  - {op: argmax, dtype: i32, size: 4096, random: *draws}
  - {op: argmax, dtype: [u8, f16, f32, i64], size: [2^10, 2^17], random: *draws, tier: standard}
  - {op: *ops, dtype: *all, size: [2^8, 2^14, 2^20], random: *draws, tier: full}
