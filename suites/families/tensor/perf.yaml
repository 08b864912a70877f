# Cases to time. `assay bench perf-tensor` has every operation, and more shapes.
version: 1
family: tensor
cases:
  - {op: [softmax, rmsnorm], dtype: bf16, batch: 256, n: 4096}
  - {op: [softmax, rmsnorm, layernorm, cumsum], dtype: bf16, batch: 32768, n: 4096, tier: standard, host_tier: full}
  - {op: softmax, dtype: bf16, batch: 32, n: 128256, tier: standard, host_tier: full}
