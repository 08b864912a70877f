version: 1
family: cast
cases:
  - {op: convert, dtype: f32, out_dtype: [bf16, e4m3], size: 2^26, host_tier: full}
  - {op: convert, dtype: [bf16, e4m3], out_dtype: f32, size: 2^26, tier: standard, host_tier: full}
  - {op: convert, dtype: f32, out_dtype: bf16, size: 2^16, tier: full, host_tier: smoke}
