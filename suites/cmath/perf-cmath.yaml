# Throughput of the functions for which the reference kernels promise each part to 1 ULP or better.
# The points repeat through the tensors, which keeps the check before the timing cheap.
version: 1
family: cmath
define:
  functions: &functions [abs, phase, exp, log, log10, sqrt, sin, cos, tan, sinh, cosh, tanh, asin,
                         acos, atan, asinh, acosh, atanh]
cases:
  - {op: *functions, dtype: [c64, c128], region: ordinary, size: 2^23, host_tier: full}
  - {op: *functions, dtype: [c64, c128], region: ordinary, size: 2^14, tier: full, host_tier: smoke}
