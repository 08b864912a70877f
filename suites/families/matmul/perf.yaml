# Cases to time. Their data is random, since a GPU multiplies small whole numbers at a higher clock.
version: 1
family: matmul
cases:
  - {op: gemm, dtype: f32, m: 128, n: 128, k: 128, data: normal}
  - {op: gemm, dtype: [bf16, f32], m: 4096, n: 4096, k: 4096, data: normal, tier: standard, host_tier: full}
