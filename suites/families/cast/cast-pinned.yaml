# Single inputs on which libraries have gone wrong.
version: 1
family: cast
cases:
  # Just above a tie, by less than f32 holds.
  - {op: convert, dtype: f64, out_dtype: f16, values: [0x1.0020000001p0], expect: [0x1.004p0]}
  - {op: convert, dtype: f64, out_dtype: bf16, values: [0x1.0100000001p0], expect: [0x1.02p0]}
  # The last binade of e4m3, which IEEE 754's rules would give to infinity and NaN.
  - {op: convert, dtype: f32, out_dtype: e4m3, values: [248, 256, 448, 464], expect: [256, 256, 448, 448]}
