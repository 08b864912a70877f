version: 1
family: matmul
define:
  short: &short [f16, bf16]
  fp8: &fp8 [e4m3, e5m2]
  floats: &floats [*short, f32, f64, c64, c128]
  all: &all [*floats, *fp8, i8]
  both: &both [row, col]
  gemm: &gemm {op: gemm}
  standard: &standard {op: gemm, tier: standard}
  large: &large {op: gemm, tier: standard, host_tier: full}
  full: &full {op: gemm, tier: full}
  # Aligned extents and k along the runs of both operands suit every library's fast kernels.
  fast: &fast {m: 48, n: 80, k: 272, b_layout: col}
  odd: &odd {m: 35, n: 33, k: 67}
  edges: &edges [2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257]
cases:
  - {<<: [*gemm, *odd], dtype: *all}
  - {<<: [*gemm, *fast], dtype: *all}
  - {<<: *gemm, dtype: *all, m: 1, n: 1, k: 1}
  - {<<: *gemm, dtype: [f16, f32], m: [0, 8], n: [0, 8], k: [0, 8]}
  - {<<: *standard, dtype: [bf16, f32, c128], m: 5, n: 3, k: 0, beta: [0, 2]}
  - {<<: *standard, dtype: f32, batch: 0, m: 5, n: 3, k: 2}

  # Tails of tiles, one extent at a time; then vectors.
  - {<<: *standard, dtype: [f16, f32], m: *edges, n: 24, k: 40}
  - {<<: *standard, dtype: [bf16, f32], m: 24, n: *edges, k: 40}
  - {<<: *standard, dtype: [f16, f32], m: 16, n: 24, k: *edges}
  - {<<: *standard, dtype: [bf16, f32, f64], m: [1, 130], n: [1, 70], k: [1, 1031], b_layout: *both}
  - {<<: *full, dtype: *all, m: [1, 17, 64, 129], n: [1, 8, 65, 256], k: *edges}

  # A long k, which libraries split among blocks.
  - {<<: *gemm, dtype: [f16, f32], m: 8, n: 8, k: 4099}
  - {<<: *standard, dtype: *all, m: 16, n: 16, k: [4112, 65552], b_layout: col}
  - {<<: *standard, dtype: *short, out_dtype: f32, m: 8, n: 8, k: [2056, 40001], data: [exact, ones]}
  - {<<: *standard, dtype: [bf16, f32], m: 2, n: 3, k: 2^20+3}

  # Layouts, pitches and offsets.
  - {<<: [*gemm, *odd], dtype: f32, a_layout: *both, b_layout: *both, out_layout: *both}
  - {<<: [*standard, *odd], dtype: [f16, c64], a_layout: *both, b_layout: *both, out_layout: *both}
  - {<<: [*standard, *fast], dtype: [bf16, f64, e4m3, i8], a_layout: *both, b_layout: *both, out_layout: *both}
  - {<<: [*gemm, *odd], dtype: [f16, f32], a_pitch: 70, b_pitch: 41, out_pitch: 34}
  - {<<: [*standard, *odd], dtype: [bf16, f64], a_layout: col, b_layout: col, out_layout: col, a_pitch: 36, b_pitch: 72, out_pitch: 40}
  - {<<: [*standard, *fast], dtype: *all, a_pitch: 288, b_pitch: 320, out_pitch: 96}
  - {<<: [*standard, *fast], dtype: [f16, f32], a_pitch: [273, 274, 276]}
  - {<<: [*standard, *fast], dtype: [bf16, f32, i8], a_offset: [0, 1], b_offset: [0, 4], out_offset: [0, 1]}

  # Batches.
  - {<<: [*gemm, *odd], dtype: [bf16, f32], batch: 3}
  - {<<: [*standard, *fast], dtype: *all, batch: 2}
  - {<<: [*standard, *odd], dtype: [f16, f32], batch: 4, broadcast: [none, a, b], batch_gap: [0, 5], a_layout: *both}
  - {<<: *standard, dtype: [f16, f32], batch: [1, 2^16+1], m: 2, n: 3, k: 2}

  # alpha and beta. Wherever beta is 0, the output starts as NaN.
  - {<<: [*gemm, *odd], dtype: [f16, f32], alpha: [1, -2], beta: [1, 0.5]}
  - {<<: [*standard, *fast], dtype: *all, alpha: [0, 3], beta: [0, -1]}
  - {<<: [*standard, *odd], dtype: *floats, alpha: 0.3, beta: -1.7, data: [exact, normal]}
  - {<<: *standard, dtype: [f16, f32], m: 16, n: 8, k: 16392, alpha: 0.5, beta: [1, 2], out_pitch: 16}

  # Other dtypes for b and the output, and the scales of FP8.
  - {<<: [*gemm, *fast], dtype: [*short, *fp8], out_dtype: [f32, bf16]}
  - {<<: [*standard, *fast], dtype: *fp8, b_dtype: *fp8, out_dtype: [f16, f32]}
  - {<<: *gemm, dtype: e4m3, m: 48, n: 272, k: 400, b_layout: col, scales: [tensor, row, block]}
  - {<<: *standard, dtype: e4m3, m: 48, n: 272, k: 144, b_layout: col, out_dtype: bf16, scales: [tensor, row, block], data: [exact, normal]}
  - {<<: [*standard, *fast], dtype: e5m2, b_dtype: e4m3, scales: [tensor, row], alpha: 2, beta: 1}

  # Data that shows the arithmetic. Libraries may take a narrower one only for large products.
  - {<<: [*gemm, *fast], dtype: *all, data: [sparse, normal]}
  - {<<: [*standard, *fast], dtype: *all, data: [ones, nan, subnormal]}
  - {<<: [*standard, *odd], dtype: *floats, data: [sparse, normal, nan, subnormal]}
  - {<<: *standard, dtype: [f16, f32, f64, c64], m: 32, n: 32, k: 4096, data: [sparse, normal]}
  - {<<: *large, dtype: [f16, f32, f64, c64], m: 1024, n: 1024, k: 1024, data: sparse}

  # More blocks than a launch has in one direction, and the shapes of real models.
  - {<<: *large, dtype: [f16, f32], m: 2^23+5, n: 1, k: 2}
  - {<<: *large, dtype: [bf16, f32], m: 1, n: 2^23+5, k: 2}
  - {<<: *large, dtype: bf16, m: [1, 33], n: [4096, 14336], k: 4096, b_layout: col}
  - {<<: *large, dtype: f16, m: 8, n: 50257, k: 768, b_layout: col}
  - {<<: *large, dtype: [bf16, f32, e4m3, i8], m: 2064, n: 2064, k: 2064, b_layout: col}
  - {<<: *full, dtype: [bf16, f32, e4m3], m: 8192, n: 8192, k: 8192, b_layout: col}

  # Positions past 2^31 and 2^32: in an operand, in the output, along k, and through the batch.
  - {<<: *large, dtype: f16, m: 2^16+8, n: 8, k: 2^15}
  - {<<: *full, dtype: [bf16, i8], m: 16, n: [2^16+16, 2^17+16], k: 2^15, b_layout: *both}
  - {<<: *full, dtype: f16, m: [2^16+8, 2^17+8], n: 2^15, k: 8}
  - {<<: *full, dtype: bf16, m: 1, n: 1, k: 2^31+72}
  - {<<: *full, dtype: f16, m: 2^31+8, n: 1, k: 1}
  - {<<: *full, dtype: bf16, batch: 2^11+1, m: 1024, n: 8, k: 1024}
