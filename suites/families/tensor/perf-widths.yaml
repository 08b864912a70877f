# The row operations on 268 MB, at the widths of real models, which every library has tuned for.
version: 1
family: tensor
define:
  rewrite: &rewrite {op: [softmax, rmsnorm, layernorm, cumsum], host_tier: full}
cases:
  - {<<: *rewrite, dtype: bf16, batch: 174762, n: 768}
  - {<<: *rewrite, dtype: bf16, batch: 43690, n: 3072}
  - {<<: *rewrite, dtype: bf16, batch: 16384, n: 8192}
  - {<<: *rewrite, dtype: bf16, batch: 6553, n: 20480}
  - {<<: *rewrite, dtype: bf16, batch: 4096, n: 32768}
  - {<<: *rewrite, dtype: f32, batch: 87381, n: 768}
  - {<<: *rewrite, dtype: f32, batch: 21845, n: 3072}
  - {<<: *rewrite, dtype: f32, batch: 8192, n: 8192}
  - {<<: *rewrite, dtype: f32, batch: 3276, n: 20480}
  - {<<: *rewrite, dtype: f32, batch: 2048, n: 32768}
