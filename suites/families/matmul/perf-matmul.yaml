# More products to time. FP8 has exact data, since its bound on random data is too wide for so long a k.
version: 1
family: matmul
define:
  large: &large {op: gemm, b_layout: col, tier: standard, host_tier: full}
cases:
  - {op: gemm, dtype: [f16, bf16, f32, f64], m: 256, n: 256, k: 256, data: normal}
  - {<<: *large, dtype: [f16, bf16, f32, f64, c64], m: 4096, n: 4096, k: 4096, data: normal}
  - {<<: *large, dtype: i8, m: 4096, n: 4096, k: 4096}
  - {<<: *large, dtype: e4m3, m: 4096, n: 4096, k: 4096, out_dtype: bf16, scales: tensor}
  - {<<: *large, dtype: bf16, m: [1, 32, 512], n: 14336, k: 4096, data: normal}
  - {<<: *large, dtype: bf16, batch: 256, m: 512, n: 512, k: 64, data: normal}
  - {<<: *large, dtype: bf16, m: 8192, n: 8192, k: 8192, data: normal, tier: full}
