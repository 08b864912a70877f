# Whole arrays from one block to a gigabyte and more: `assay bench perf-whole`.
version: 1
family: reduce
define:
  small: &small [2^10, 2^11, 2^12, 2^13, 2^14, 2^15, 2^16, 2^17, 2^18, 2^19, 2^20, 2^21, 2^22]
  large: &large [2^23, 2^24, 2^25, 2^26, 2^27, 2^28]
  reals: &reals [u8, i32, f16, f32, f64]
cases:
  - {op: [sum, max], dtype: *reals, size: *small, data: uniform, passes: 0}
  - {op: sum, dtype: c128, size: *small, data: uniform, passes: 0}
  - {op: [sum, max], dtype: *reals, size: *large, data: uniform, passes: 0, host_tier: full}
  - {op: sum, dtype: c128, size: *large, data: uniform, passes: 0, host_tier: full}
  # A target that promises no depth can be judged at these sizes only with planted elements.
  - {op: sum, dtype: f16, size: [2^11, 2^12, 2^13, 2^14, 2^15, 2^16], data: uniform}
  - {op: sum, dtype: f32, size: [2^24, 2^25, 2^26, 2^27, 2^28], data: uniform, host_tier: full}
  - {op: sum_exact, dtype: [f32, f64], size: 2^28, data: [uniform, wide], passes: 0, host_tier: full}
