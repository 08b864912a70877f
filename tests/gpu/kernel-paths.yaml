# The least that reaches each of native's row kernels, top-k and reductions on a GPU of 132 processors.
version: 1
family: tensor
define:
  rows: &rows {op: [softmax, layernorm, cumsum, logsumexp], dtype: bf16}
cases:
  # A vector, a thread, some lanes and several warps for a row.
  - {<<: *rows, batch: 301, n: [8, 9, 24, 33, 65, 81, 127, 1024]}
  - {op: layernorm, dtype: bf16, batch: 37, n: [137, 257, 1023]}
  - {<<: *rows, batch: 3, n: [1041, 2304, 8193, 16384]}
  - {<<: *rows, dtype: f32, batch: 5, n: [4, 33, 4099], layout: pitched}
  - {<<: *rows, batch: 5, n: 4096, offset: 1}
  # A cluster, and the grid.
  - {<<: *rows, batch: 2, n: [50257, 65536]}
  - {<<: *rows, batch: 1, n: [524296, 600001]}
---
version: 1
family: order
cases:
  - {op: topk, dtype: [bf16, f32], batch: 5, n: [100, 4099], k: 50}
  - {op: topk, dtype: bf16, batch: 2, n: 128257, k: [50, 2048], data: [normal, ascending]}
---
version: 1
family: reduce
define:
  sums: &sums {op: sum, dtype: bf16, data: uniform, passes: 0}
cases:
  - {<<: *sums, size: [4096, 4099, 300001]}
  - {<<: *sums, shape: [37x1001, 3001x9, 3001x64], axes: 1}
  - {<<: *sums, shape: [300x256, 300x499, 3001x7], axes: 0}
  - {<<: *sums, dtype: f32, shape: 300x499, axes: 0}
  - {<<: *sums, shape: [3x301x54x6, 3x301x5x32, 42x30x22x6x9], axes: 0+3}
  - {<<: *sums, shape: 70x33x5, axes: 0+2, strides: 400x12x2}
---
version: 1
family: argmax
cases:
  - {op: argmax, dtype: f32, shape: 3x301x54x6, axes: [1, 2, 3], data: uniform, passes: 0}
---
# Blocks that post their summaries and prefetch, blocks that stream, and small prefetched tiles.
version: 1
family: tensor
cases:
  - {op: [rmsnorm, cumsum], dtype: f32, batch: 24, n: 250001}
  - {op: layernorm, dtype: bf16, batch: 26, n: 500001}
  - {op: layernorm, dtype: bf16, batch: 331, n: 33002, offset: 1}
  - {op: rmsnorm, dtype: f32, batch: 26, n: 250000}
  - {op: softmax, dtype: f32, batch: 16, n: 327688}
  - {op: cumsum, dtype: f32, batch: 1101, n: 4096}
  - {op: layernorm, dtype: bf16, batch: 70001, n: 40}
---
# Rows in registers: each number of vectors for a thread, aligned and ragged, and then prefetched.
version: 1
family: tensor
cases:
  - {op: [softmax, layernorm], dtype: bf16, batch: 37, n: [64, 128, 192, 4088, 14336]}
  - {op: layernorm, dtype: bf16, batch: 37, n: [1025, 2041, 2101, 3001]}
  - {op: softmax, dtype: bf16, batch: 2113, n: 512}
  - {op: rmsnorm, dtype: f32, batch: 601, n: [1024, 1301]}
  - {op: rmsnorm, dtype: f32, batch: 133, n: 32764}
