# What Numba's CUDA tests check of the complex functions, by their own tolerance rule.
# In c64 the grid with pi is left out where they leave it out.
version: 1
family: cmath
define:
  grids: &grids [numba-basic, numba-pi]
  one: &one [real, imag, conj, isnan, isinf, isfinite, phase, polar, rect, log, log10, sqrt, acosh]
  two: &two [exp, sin, cos, sinh, cosh, asin, acos, asinh]
  unsigned: &unsigned [tan, tanh, atanh]
cases:
  - {op: *one, dtype: c64, region: numba-basic, numba_ulps: 1}
  - {op: *one, dtype: c128, region: *grids, numba_ulps: 1}
  - {op: *two, dtype: c64, region: numba-basic, numba_ulps: 2}
  - {op: *two, dtype: c128, region: *grids, numba_ulps: 2}
  - {op: *unsigned, dtype: c64, region: numba-basic, numba_ulps: 2, zero_signs: false}
  - {op: *unsigned, dtype: c128, region: *grids, numba_ulps: 2, zero_signs: false}
  - {op: atan, dtype: [c64, c128], region: *grids, numba_ulps: 2}
  - {op: log_base, dtype: [c64, c128], region: *grids, numba_ulps: 3}
