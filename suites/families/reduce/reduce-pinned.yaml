# Small inputs on which libraries have gone wrong, or whose answer is worth writing down.
version: 1
family: reduce
cases:
  - {op: max, dtype: [f16, f32, f64], values: [-inf, -inf, -inf], expect: -inf}
  - {op: min, dtype: [f16, f32, f64], values: [inf, inf, inf], expect: inf}
  - {op: max, dtype: f32, values: [-3, -1, -2], expect: -1}
  - {op: max, dtype: f32, values: [0, 1e-45, 0]}
  - {op: max, dtype: i64, values: [2^62, 2^62+1], expect: 2^62+1}
  - {op: max, dtype: u32, values: [1, 2^31], expect: 2^31}
  - {op: sum, dtype: f16, values: [32000, 32000, 32000, 32000, -32000, -32000, -32000, -32000]}
  - {op: sum, dtype: f32, values: [inf, 1, -inf], expect: nan}
  - {op: sum, dtype: u8, values: [200, 100], expect: 44}
  - {op: product, dtype: c64, values: [1+2i, 3-1i], expect: 5+5i}
  - {op: product, dtype: f32, values: [-2, 0, 3], expect: -0}
  - {op: sum, dtype: i32, shape: 2x3, axes: 0, layout: [row, col, reversed], values: [1, 2, 3, 4, 5, 6], expect: [5, 7, 9]}

  # Ties to even, a tie broken far below, overflow of partial sums, and true overflow.
  - {op: sum_exact, dtype: f32, values: [2^24, 1], expect: 2^24}
  - {op: sum_exact, dtype: f32, values: [2^24, 1, 1e-45]}
  - {op: sum_exact, dtype: f64, values: [2^53, 3, -5e-324]}
  - {op: sum_exact, dtype: f32, values: [3e38, 3e38, 1, -3e38, -3e38], expect: 1}
  - {op: sum_exact, dtype: f64, values: [1e308, 1e308, 5e-324, -1e308, -1e308]}
  - {op: sum_exact, dtype: f32, values: [0x1.fffffep127, 0x1p103], expect: inf}
  - {op: sum_exact, dtype: f32, values: [0x1.fffffep127, 0x1p103, -1e-45]}
  - {op: sum_exact, dtype: f64, values: [-1e308, -1e308, inf], expect: inf}
