# Whole arrays: every operation and dtype, around every vector, warp and block edge.
version: 1
family: reduce
define:
  integers: &integers [i8, i16, i32, i64, u8, u16, u32, u64]
  floats: &floats [f16, bf16, f32, f64]
  complex: &complex [c64, c128]
  all: &all [*integers, *floats, *complex]
  widths: &widths [u8, f16, i32, f32, f64, c128]
  ops: &ops [sum, product, min, max, xor]
  third: &third 0.3333333333333333  # its last bit is set in every float format
  vector-edges: &vector-edges [2, 3, 4, 5, 7, 8, 9, 15, 16, 17]
  warp-edges: &warp-edges [31, 32, 33, 63, 64, 65, 127, 128, 129]
  block-edges: &block-edges
    [255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 2047, 2048, 2049, 4095, 4096, 4097]
  grid-edges: &grid-edges
    [2^13-1, 2^13, 2^13+1, 2^14-1, 2^14, 2^14+1, 2^15+1, 2^16-1, 2^16, 2^16+1, 2^18+1]
cases:
  - {op: *ops, dtype: *all, size: [1, 4099]}
  - {op: [sum, product, xor], dtype: *all, size: 0}
  - {op: *ops, dtype: *all, size: [2, 33, 1000, 100003], tier: standard}
  - {op: sum, dtype: *widths, size: [*vector-edges, *warp-edges, *block-edges, *grid-edges], tier: standard}
  - {op: max, dtype: [u8, f32], size: [*vector-edges, *warp-edges, *block-edges, *grid-edges], tier: standard}
  - {op: *ops, dtype: *all, size: [*vector-edges, *warp-edges, *block-edges, *grid-edges], tier: full}

  # A winner at every edge in turn.
  - {op: [min, max], dtype: [u8, f32], size: [1025, 70001], passes: 100, tier: standard}

  # Many blocks, and more than one pass of any grid.
  - {op: [sum, max], dtype: [u8, f32], size: 2^20+1}
  - {op: [sum, min, max, xor], dtype: *widths, size: 2^22+3, tier: standard}
  - {op: product, dtype: *widths, size: 2^20+3, tier: standard}
  - {op: sum, dtype: [f16, f32], size: 2^24+5, tier: standard}
  - {op: sum, dtype: [u8, f32], size: 2^28, tier: standard, host_tier: full}
  - {op: max, dtype: f16, size: 2^28-1, tier: standard, host_tier: full}
  - {op: *ops, dtype: *all, size: 2^24+1, tier: full}
  - {op: [sum, min], dtype: [bf16, i32, f64], size: 2^28+1, tier: full}

  # Counts and offsets that do not fit 32 bits.
  - {op: [sum, max], dtype: u8, size: [2^31-1, 2^31, 2^31+1, 2^32-1, 2^32, 2^32+1], passes: 2, tier: full}
  - {op: sum, dtype: f16, size: 2^31+1, tier: full}

  # The base moved by each element within 16 bytes.
  - {op: [sum, max], dtype: [u8, f16, f32, f64], size: [3, 4099], offset: 1}
  - {op: sum, dtype: u8, size: [13, 70001], offset: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], tier: standard}
  - {op: [sum, max], dtype: f16, size: [5, 70001], offset: [1, 2, 3, 4, 5, 6, 7], tier: standard}
  - {op: [sum, min], dtype: [i32, f32], size: [2, 1024, 70001], offset: [1, 2, 3], tier: standard}
  - {op: *ops, dtype: *all, size: 8191, offset: 1, tier: standard}

  # Init, once: with no block, one block and many.
  - {op: sum, dtype: [u8, i32, f32], size: [0, 1, 1023, 2^18+1], init: 42}
  - {op: [sum, min, max, xor], dtype: *all, size: [0, 1000, 70001], init: 42, tier: standard}
  - {op: product, dtype: *all, size: [0, 70001], init: 3, tier: standard}
  - {op: [min, max], dtype: [i8, f32], size: 1000, init: [-100, 100], data: small}
  - {op: [min, max], dtype: [f32, f64], size: [0, 1000], init: [-inf, inf], data: [neg-inf, pos-inf], tier: standard}
  - {op: *ops, dtype: [i32, f16, f32, c64], size: [0, 70001], accumulate: true}

  # Inits that need every bit of their dtype.
  - {op: [sum, product, min, max], dtype: *floats, size: 0, init: *third, tier: standard}
  - {op: sum, dtype: [f32, f64], size: 3, init: *third, data: zeros}
  - {op: sum, dtype: *floats, size: 70001, init: *third, data: zeros, tier: standard}
  - {op: product, dtype: *floats, size: 70001, init: *third, data: ones, tier: standard}
  - {op: max, dtype: *floats, size: 70001, init: *third, data: negative, tier: standard}
  - {op: min, dtype: *floats, size: 70001, init: -0.3333333333333333, data: positive, tier: standard}
  - {op: [sum, product], dtype: *complex, size: [0, 3, 70001], init: 0.3333333333333333-0.7i, data: ones, tier: standard}
  - {op: sum, dtype: i64, size: 3, init: -0x5555555555555555}
  - {op: *ops, dtype: i16, size: [0, 70001], init: -0x5555, data: ones, tier: standard}
  - {op: *ops, dtype: i32, size: [0, 70001], init: -0x55555555, data: ones, tier: standard}
  - {op: *ops, dtype: i64, size: [0, 70001], init: -0x5555555555555555, data: ones, tier: standard}
  - {op: *ops, dtype: u8, size: [0, 70001], init: 0xAB, data: ones, tier: standard}
  - {op: *ops, dtype: u16, size: [0, 70001], init: 0xAAAB, data: ones, tier: standard}
  - {op: *ops, dtype: u32, size: [0, 70001], init: 0xAAAAAAAB, data: ones, tier: standard}
  - {op: *ops, dtype: u64, size: [0, 70001], init: 0x5555555555555555, data: ones, tier: standard}

  # A winner one step from all the others, which a comparison in a narrower type cannot see.
  - {op: [min, max], dtype: [i32, i64, f64], size: 1000, data: close}
  - {op: [min, max], dtype: [*integers, *floats], size: [3, 70001], data: close, tier: standard}

  # Identities that are not: zero, and the finite limits.
  - {op: [min, max], dtype: [i32, f32], size: 3, data: [negative, positive, lowest, highest, neg-inf, pos-inf]}
  - {op: [min, max], dtype: [*integers, *floats], size: 20011, data: [negative, positive, lowest, highest, neg-inf, pos-inf], tier: standard}
  - {op: [sum, product], dtype: *integers, size: 1001, data: [lowest, highest], tier: standard}

  # Accumulators.
  - {op: sum, dtype: [f16, bf16, f32], size: 70001, data: [ones, uniform, cancelling]}
  - {op: sum, dtype: f16, size: [8, 9, 1001], data: halves}
  - {op: sum, dtype: [*floats, *complex], size: [100, 5001, 2^20+7], data: [uniform, wide, cancelling], tier: standard}
  - {op: sum, dtype: [f32, f64], size: 2^26, data: [uniform, wide, cancelling], tier: full}
  - {op: product, dtype: [*floats, *complex], size: [10, 5001], data: uniform, tier: standard}
  - {op: sum, dtype: [i8, i32], out_dtype: i64, size: [0, 1, 70001], data: [exact, lowest]}
  - {op: sum, dtype: [u8, u32], out_dtype: u64, size: [1, 70001], data: [exact, highest]}
  - {op: sum, dtype: [f16, bf16], out_dtype: f32, size: [1, 70001], data: [exact, uniform]}
  - {op: sum, dtype: f32, out_dtype: f64, size: [1, 70001], data: [exact, uniform, highest]}

  # NaN, infinities, signed zeros and subnormals.
  - {op: [sum, min, max], dtype: f32, size: 1000, data: [nan, some-inf, zeros, subnormal]}
  - op: [sum, min, max]
    dtype: *floats
    size: [3, 70001]
    data: [nan, nan-first, nan-last, all-nan, some-inf, zeros, subnormal]
    tier: standard
  - {op: product, dtype: *floats, size: 1000, data: [nan, some-inf, zeros], tier: standard}
  - {op: sum, dtype: [*floats, *complex], size: 1000, data: [neg-inf, some-inf, subnormal], tier: standard}
  - {op: [min, max], dtype: [*integers, *floats], size: 5001, data: [wide, limits], tier: standard}

  # The correctly rounded sum, whatever the input.
  - {op: sum_exact, dtype: [f32, f64], size: [0, 1, 4099], data: [exact, wide]}
  - op: sum_exact
    dtype: [f32, f64]
    size: [3, 1000, 2^18+3]
    data: [exact, uniform, wide, cancelling, halves, limits, highest, subnormal, zeros, some-inf, nan]
    tier: standard
  - {op: sum_exact, dtype: [f32, f64], size: 70001, offset: 1, data: wide, tier: standard}
  - {op: sum_exact, dtype: [f32, f64], size: [0, 70001], init: 42, data: cancelling, tier: standard}
  - {op: sum_exact, dtype: [f32, f64], size: 2^24+1, data: [uniform, wide], tier: standard, host_tier: full}
  - {op: sum_exact, dtype: [f32, f64], size: 2^28, data: [uniform, wide, limits], tier: full}
  - {op: sum_exact, dtype: f32, size: 2^31+1, data: uniform, tier: full}
