# Products that a library has got wrong.
version: 1
family: matmul
cases:
  # cuBLASLt 13.1 leaves out the last 8 terms.
  - {op: gemm, dtype: f16, m: 1, n: 8, k: 11528, out_dtype: f32, data: ones, tier: standard}
  # In FP8, it leaves out the last 16.
  - {op: gemm, dtype: e4m3, m: 16, n: 16, k: 43536, out_dtype: bf16, b_layout: col, tier: standard}
