# Past what a launch or an index holds. A grid's second and third dimensions end at 65535 blocks, so
# a kernel whose blocks take 1024 elements each fails from 2^26, and one with fewer sooner.
version: 1
family: reduce
define:
  ops: &ops [sum, product, min, max, xor]
  standard: &standard {data: periodic, passes: 1, once: true, tier: standard}
  host: &host {<<: *standard, tier: full, host_tier: standard}
  full: &full {data: periodic, passes: 1, tier: full}
cases:
  # Each direction in turn: the length of a row or a column, and the number of either. Bytes go the
  # furthest, since they cost the least.
  - {op: sum, dtype: u8, size: 2^26+16, <<: *standard}
  - {op: sum, dtype: u8, shape: [2x2^25+16, 2^25+16x2], axes: [0, 1], <<: *standard}
  - {op: sum, dtype: u8, shape: [2x2^26+16, 2^26+16x2], axes: [0, 1], <<: *standard, host_tier: full}
  - {op: sum, dtype: u8, shape: [2^22+1x2x2, 2x2^22+1x2, 2x2x2^22+1], axes: 1, <<: *standard}
  - {op: max, dtype: u8, size: 2^26+16, <<: *standard}
  - {op: max, dtype: u8, shape: [2x2^24+1, 2^24+1x2], axes: [0, 1], <<: *standard}
  - {op: [sum, max], dtype: f32, shape: [2x2^22+16, 2^22+16x2], axes: [0, 1], <<: *standard}
  - {op: sum, dtype: bf16, shape: [2x2^21+1, 2^21+1x2], axes: [0, 1], <<: *standard}
  - {op: sum, dtype: [f16, bf16], shape: 2x2^23+16, axes: [0, 1], <<: *host}
  - {op: sum, dtype: [f16, bf16], shape: 2^22+16x2, axes: [0, 1], <<: *host}
  - {op: [sum, max], dtype: [u8, bf16, f32], shape: [2x2^26+1, 2^26+1x2], axes: [0, 1], <<: *full}
  - {op: sum, dtype: u8, shape: [2^26+1x2x2, 2x2^26+1x2, 2x2x2^26+1], axes: [0, 1, 2], <<: *full}

  # Each operation and dtype may have a launch of its own. These go as far as 64 MiB does.
  - {op: *ops, dtype: [i8, u8], size: 2^25+16, <<: *host}
  - {op: *ops, dtype: [i16, f16, bf16], size: 2^24+16, <<: *host}
  - {op: *ops, dtype: [i32, u32, f32], size: 2^24-16, <<: *host}
  - {op: *ops, dtype: [i64, f64, c64], size: 2^22+16, <<: *host}
  - {op: *ops, dtype: [i32, f16, bf16, f32], shape: [2x2^21+16, 2^21+16x2], axes: [0, 1], <<: *host}
  - {op: [sum, max], dtype: [i64, f64, c64], shape: [2x2^20+16, 2^20+16x2], axes: [0, 1], <<: *host}
  - {op: [sum, max], dtype: [f16, bf16, f32], shape: 2^19+1x16, axes: 1, <<: *host}

  # A block for each row, or for every eight, where rows are long enough to be given one.
  - {op: sum, dtype: f32, shape: [2^16+1x3x5, 3x5x2^16+1], axes: [0, 1, 2], <<: *standard}
  - {op: [sum, max], dtype: f16, shape: 2^16+1x128, axes: 1, <<: *standard}
  - {op: sum, dtype: u8, shape: [2^19+1x33, 33x2^19+1], axes: [0, 1], <<: *standard}

  # Products past 2^31 and 2^32, of extents that are all modest.
  - {op: [sum, max], dtype: bf16, shape: 16800x128256, axes: [0, 1], passes: 1, tier: full}
  - {op: sum, dtype: f32, shape: 16800x128256, axes: 1, tier: full}
  - {op: sum, dtype: u8, shape: [46349x46351, 33600x128256], axes: [0, 1], tier: full}
  - {op: sum, dtype: u8, shape: 1627x1627x1627, axes: [1, 0+2], tier: full}
  - {op: sum, dtype: f16, shape: 33x64x1024x1024, axes: [3, 0+2+3], tier: full}

  # Few elements, which lie that far apart.
  - {op: [sum, max], dtype: u8, shape: 4100x1000, strides: [2^20x1, -2^20x1], axes: [0, 1], passes: 1, tier: full}
