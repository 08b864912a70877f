# Products that a library has got wrong.
version: 1
family: matmul
cases:
  # cuBLASLt 13.1 leaves out the last 8 terms.
  - {op: gemm, dtype: f16, m: 1, n: 8, k: 11528, out_dtype: f32, data: ones, tier: standard}
