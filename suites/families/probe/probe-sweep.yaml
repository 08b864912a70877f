version: 1
family: probe
cases:
  - {op: [gemm, sum], dtype: [e4m3, e5m2, f16, bf16, f32, f64], tier: standard}
