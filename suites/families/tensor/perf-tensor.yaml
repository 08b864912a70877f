# Every bundled operation at the sizes of real models: `assay bench perf-tensor`.
version: 1
family: tensor
define:
  rows: &rows [softmax, rmsnorm, layernorm, cumsum]
  reductions: &reductions [logsumexp, var, mean]
  both: &both [bf16, f32]
cases:
  # From many short rows to a few very long ones.
  - {op: *rows, dtype: *both, batch: 16777216, n: 8, host_tier: full}
  - {op: *rows, dtype: *both, batch: 1048576, n: 128, host_tier: full}
  - {op: *rows, dtype: *both, batch: 32768, n: 4096, host_tier: full}
  - {op: *rows, dtype: *both, batch: 2665, n: 50257, host_tier: full}
  - {op: *rows, dtype: *both, batch: 512, n: 262144, host_tier: full}
  - {op: *rows, dtype: *both, batch: 8, n: 16777216, host_tier: full}
  - {op: *rows, dtype: *both, batch: 32, n: 128256}
  - {op: cumsum, dtype: f32, batch: 1, n: 134217728, host_tier: full}

  - {op: *reductions, dtype: *both, batch: 1048576, n: 128, host_tier: full}
  - {op: *reductions, dtype: *both, batch: 32768, n: 4096, host_tier: full}
  - {op: *reductions, dtype: *both, batch: 1024, n: 128256, host_tier: full}
  - {op: *reductions, dtype: *both, batch: 1, n: 134217728, host_tier: full}
  - {op: *reductions, dtype: *both, batch: 32, n: 128256}
  - {op: *reductions, dtype: *both, batch: 1, n: 151936}

  - {op: [log_softmax, cross_entropy], dtype: bf16, batch: 1024, n: 128256, host_tier: full}
  - {op: [gelu, gelu_tanh, sigmoid, silu, swiglu], dtype: bf16, batch: 8192, n: 14336, host_tier: full}
  - {op: rope, dtype: bf16, batch: 8x32, s: 4096, d: 128, host_tier: full}
  - {op: index_add, dtype: *both, m: 32000, n: 16384, d: 4096, host_tier: full}
  - {op: attention, dtype: bf16, batch: 2, h: 32, g: 8, s: 4096, t: 4096, d: 128, causal: [false, true], host_tier: full}
