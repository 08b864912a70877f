# Small inputs on which libraries have gone wrong, or whose answer is worth writing down.
version: 1
family: argmax
cases:
  - {op: argmax, dtype: f32, values: [-inf, -inf, -inf]}
  - {op: argmax, dtype: f32, shape: 1x3, axes: 1, values: [-inf, -inf, -inf]}
  - {op: argmin, dtype: f32, shape: 1x3, axes: 1, values: [inf, inf, inf]}
  - {op: argmax, dtype: f32, values: [1, nan, 2, nan]}
  - {op: argmax, dtype: f32, values: [-0, 0]}
  - {op: argmax, dtype: f32, values: [0, 1e-45]}
  - {op: argmax, dtype: i64, values: [2^62, 2^62+1], expect: 1}
  - {op: argmax, dtype: i32, shape: 2x2, layout: [row, col], values: [3, 1, 4, 2]}
  - {op: argmax, dtype: i32, shape: 2x2, layout: col, order: storage, values: [3, 1, 4, 2], expect: 1}
