# Past what a launch or an index holds, as in reduce-limits. Rows of more than 2^24 elements also
# get a winner at an odd index that a float cannot hold.
version: 1
family: argmax
define:
  standard: &standard {data: periodic, passes: 1, once: true, tier: standard}
  host: &host {<<: *standard, tier: full, host_tier: standard}
cases:
  # Each direction in turn: the length of a row or a column, and the number of either.
  - {op: argmax, dtype: u8, size: 2^26+16, <<: *standard}
  - {op: argmax, dtype: u8, shape: 2x2^25+2, axes: 1, <<: *standard}
  - {op: argmax, dtype: u8, shape: 2^25+2x2, axes: 0, <<: *standard}
  - {op: argmax, dtype: u8, shape: 2x2^23+1, axes: 0, <<: *standard}
  - {op: argmax, dtype: u8, shape: 2^23+1x2, axes: 1, <<: *standard}
  - {op: argmin, dtype: u8, shape: [2^20+1x2x2, 2x2^22+1x2, 2x2x2^20+1], axes: 1, <<: *standard}
  - {op: argmax, dtype: f32, shape: [2x2^22+16, 2^22+16x2], axes: [0, 1], <<: *standard}
  - {op: argmax, dtype: bf16, shape: [2x2^21+16, 2^21+16x2], axes: [0, 1], <<: *standard}
  - {op: argmin, dtype: bf16, size: 2^24+2, <<: *standard}
  - {op: [argmax, argmin], dtype: [i8, f16, bf16, i32, f32], size: 2^24+2, <<: *host}
  - {op: [argmax, argmin], dtype: i8, shape: 2x2^24+2, axes: 1, <<: *host}
  - {op: [argmax, argmin], dtype: [i32, f16, bf16, f32], shape: [2x2^21+16, 2^21+16x2], axes: [0, 1], <<: *host}
  - {op: argmax, dtype: [f16, bf16], shape: 2x2^22+16, axes: 0, <<: *host}
  - {op: argmax, dtype: [f16, bf16], shape: 2^22+16x2, axes: 1, <<: *host}
  - {op: argmax, dtype: [u8, bf16, f32], shape: [2x2^26+1, 2^26+1x2], axes: [0, 1], data: periodic, tier: full}

  # A block for each row, or for every eight, where rows are long enough to be given one.
  - {op: argmax, dtype: f32, shape: [2^16+1x3x5, 3x5x2^16+1], axes: [0, 1, 2], <<: *standard}
  - {op: argmax, dtype: bf16, shape: 2^16+1x128, axes: 1, <<: *standard}
  - {op: argmax, dtype: u8, shape: 2^19+1x33, axes: 1, <<: *standard}

  # Products past 2^31 and 2^32, of extents that are all modest.
  - {op: argmax, dtype: bf16, shape: 16800x128256, axes: [0, 1, all], passes: 1, tier: full}
  - {op: argmax, dtype: f32, shape: 16800x128256, axes: 1, passes: 1, tier: full}
  - {op: argmax, dtype: u8, shape: [46349x46351, 33600x128256], axes: 1, passes: 1, tier: full}
  - {op: argmin, dtype: u8, shape: 1627x1627x1627, axes: 1, passes: 1, tier: full}
  - {op: argmax, dtype: u8, shape: 4100x1000, strides: [2^20x1, -2^20x1], axes: [0, 1], passes: 1, tier: full}
