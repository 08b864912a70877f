# Shapes of about 2^27 elements on which libraries fall off a cliff: `assay bench perf-axes`.
version: 1
family: argmax
define:
  floats: &floats [f16, f32, f64]
  both: &both [row, col]
  matrices: &matrices [8192x16384, 16777216x8, 8x16777216, 44739242x3]
  rows: &rows [2097152x64, 1024x128256, 2665x50257, 512x512x512]
  # Short rows and thin columns, and odd pitches.
  awkward: &awkward [67108864x2, 26843545x5, 7895160x17, 1342177x100, 522247x257, 134083x1001]
cases:
  - {op: argmax, dtype: *floats, size: 2^27, data: uniform, passes: 0, host_tier: full}
  - {op: argmax, dtype: *floats, shape: *matrices, axes: [0, 1], layout: *both,
     data: uniform, passes: 0, host_tier: full}
  - {op: argmax, dtype: *floats, shape: *rows, axes: 1, layout: *both,
     data: uniform, passes: 0, host_tier: full}
  - {op: argmax, dtype: *floats, shape: *awkward, axes: [0, 1], layout: *both,
     data: uniform, passes: 0, tier: full}
