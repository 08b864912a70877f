# What Eigen's GPU tensor argmax test checks. Exact data plants the extreme at the last index, at
# the first, and then at interior ones, where a flat index in the wrong order shows.
version: 1
family: argmax
cases:
  - {op: [argmax, argmin], dtype: f64, shape: 72x53x97, layout: [row, col]}
  - {op: [argmax, argmin], dtype: f32, shape: 2x3x5x7, axes: [0, 1, 2, 3], layout: [row, col]}
  - {op: [argmax, argmin], dtype: f32, shape: 2x3x5x7, axes: [0, 1, 2, 3, all], layout: [row, col], data: ties, tier: standard}
