# Every conversion between the float dtypes.
version: 1
family: cast
define:
  floats: &floats [e4m3, e5m2, f16, bf16, f32, f64]
  narrow: &narrow [e4m3, f16, bf16]
cases:
  - {op: convert, dtype: [e4m3, e5m2], out_dtype: [f16, f32]}
  - {op: convert, dtype: [f32, f64], out_dtype: *floats, size: 4099}

  - {op: convert, dtype: *floats, out_dtype: *floats, tier: standard}
  # Tails, alignments and strides, for each pair of element sizes that kernels commonly vectorise.
  - &narrowing {op: convert, dtype: f32, out_dtype: *narrow, size: [0, 1, 2, 3, 7, 33, 1023], tier: standard}
  - &widening {<<: *narrowing, dtype: *narrow, out_dtype: f32}
  - {<<: *narrowing, dtype: [bf16, f64], out_dtype: [e5m2, f32], size: [1, 15, 1023]}
  - {<<: *narrowing, size: 1030, offset: [0, 1], out_offset: [0, 1]}
  - {<<: *widening, size: 1030, offset: [0, 1], out_offset: [0, 1]}
  - {<<: *narrowing, size: 1030, stride: 3}
  - {<<: *widening, size: 1030, stride: 2}
  # Past 65535 blocks of 1024 elements.
  - {op: convert, dtype: bf16, out_dtype: e4m3, size: 2^26+1, tier: standard, host_tier: full}

  - {op: convert, dtype: *floats, out_dtype: *floats, size: [1, 5, 31, 2^16+3], offset: [0, 3], tier: full}
  - {op: convert, dtype: f16, out_dtype: e4m3, size: [2^31+3, 2^32+3], tier: full}
  - {op: convert, dtype: [f32, f64], out_dtype: *floats, data: exhaustive, tier: full}
