# Each path of the HPT tensor library's reduce dispatcher, with each of its options.
version: 1
family: reduce
cases:
  # All axes reduced; the fastest one reduced; the fastest one kept.
  - {op: [sum, max], dtype: f32, shape: 6x5x4x7, axes: [all, 3, 1+3, 0, 0+2], keepdims: [false, true]}
  # Contiguous axes merge, and split again where reduced and kept ones meet.
  - op: sum
    dtype: [i32, f32]
    shape: 12x9x10x33
    axes: [0, 1, 2, 3, 0+1, 0+2, 0+3, 1+2, 1+3, 2+3, 0+1+2, 0+1+3, 0+2+3, 1+2+3, all]
    layout: [row, col, permuted]
    tier: standard
  # The caller's output is initialised first, or accumulated into; its dtype may differ.
  - {op: [sum, product, min], dtype: f32, shape: 6x5x4x7, axes: [all, 1+3, 0+2], init: 2}
  - {op: [sum, product, min], dtype: f32, shape: 6x5x4x7, axes: [all, 1+3, 0+2], accumulate: true}
  - {op: sum, dtype: [i8, f16], out_dtype: [i64, f32], shape: 6x5x4x7, axes: [all, 1+3, 0+2], init: 2, keepdims: true}
