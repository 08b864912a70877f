# Slices of `assay hunt matmul.gemm`. They draw other shapes for each --seed.
version: 1
family: matmul
cases:
  - {op: gemm, dtype: [f16, bf16, f32, f64, c64, c128, e4m3, i8], shapes: 60, tier: standard}
  - {op: gemm, dtype: f16, shapes: 1500, tier: standard, host_tier: full}
  - {op: gemm, dtype: [f16, bf16, f32, f64, c64, c128, e4m3, e5m2, i8], shapes: 10000, tier: full}
