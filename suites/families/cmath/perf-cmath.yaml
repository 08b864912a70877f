# Throughput of the functions for which the reference kernels promise each part to 1 ULP or better.
# The points repeat through the tensors, which keeps the check before the timing cheap.
#
# Only a case that passes is timed, and libcu++ is hundreds of ULPs off on ordinary inputs. So the
# limit here shows only that the right function ran; cmath-sweep judges accuracy. A target's own
# promise still holds.
version: 1
family: cmath
define:
  functions: &functions [abs, phase, exp, log, log10, sqrt, sin, cos, tan, sinh, cosh, tanh, asin,
                         acos, atan, asinh, acosh, atanh]
cases:
  - {op: *functions, dtype: [c64, c128], size: 2^23, measure: norm, ulp: 4096, host_tier: full}
  - {op: *functions, dtype: [c64, c128], size: 2^14, measure: norm, ulp: 4096, tier: full,
     host_tier: smoke}
