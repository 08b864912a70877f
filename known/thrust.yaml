# Thrust's complex functions, on the GPU and on the host. A share is that of a case's points, so the
# pinned inputs, which are chosen to fail, have a row without one.
version: 1
findings:
  - id: ["thrust/cmath/abs/c128/*", "thrust/cmath/polar/c128/*"]
    kind: spurious-overflow
    version: ">=3.0 <3.1"
    witness: thrust/cmath/abs/c128/region=special
    reason: CUDA's hypot gives infinity when one part is the largest double, however small the
      other.

  - id:
      - "thrust*/cmath/log*/*/region=subnormal*"
      - "thrust*/cmath/pow/*/region=subnormal*"
      - "thrust*/cmath/sqrt/*/region=subnormal*"
    kind: [inaccurate, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.7
    witness: thrust-host/cmath/sqrt/c64/region=subnormal
    reason: The modulus is rounded to a subnormal before its logarithm or root is taken.

  - id:
      - "thrust*/cmath/log*/*/region=diagonal*"
      - "thrust*/cmath/pow/*/region=diagonal*"
      - "thrust*/cmath/sqrt/*/region=diagonal*"
      - "thrust*/cmath/log*/*/region=mixed*"
      - "thrust*/cmath/pow/*/region=mixed*"
      - "thrust*/cmath/sqrt/*/region=mixed*"
      - "thrust*/cmath/log*/*/region=special*"
      - "thrust*/cmath/pow/*/region=special*"
      - "thrust*/cmath/sqrt/*/region=special*"
    kind: [inaccurate, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.13
    witness: thrust-host/cmath/log/c64/region=special
    reason: The modulus is rounded to a subnormal, in the part of the region where it is that small.

  - id:
      - "thrust*/cmath/log*/*/region=*"
      - "thrust*/cmath/pow/*/region=*"
      - "thrust*/cmath/sqrt/*/region=*"
    kind: [inaccurate, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.025
    witness: thrust-host/cmath/log/c64/region=unit-circle/samples=4096
    reason: At a few points the modulus is subnormal or, near the unit circle, log ignores a small
      part whose square still counts.

  - id: "thrust/cmath/log*/c128/region=branch-points*"
    kind: inaccurate
    version: ">=3.0 <3.1"
    max_share: 0.07
    witness: thrust/cmath/log/c128/region=branch-points
    reason: When one part is tiny, log trusts hypot to return the other exactly, and CUDA's does
      not.

  - id: ["thrust*/cmath/log*/c128/region=*", "thrust*/cmath/pow/c128/region=*"]
    kind: [spurious-overflow, wrong-special-value]
    version: ">=3.0 <3.1"
    max_share: 0.3
    witness: thrust-host/cmath/log/c128/region=overflow
    reason: The modulus of a large z overflows before its logarithm is taken.

  - id: "thrust/cmath/pow/c128/region=overflow/*"
    kind: inaccurate
    version: ">=3.0 <3.1"
    max_share: 0.07
    witness: thrust/cmath/pow/c128/region=overflow/measure=norm
    reason: Where CUDA's hypot overflows, log z is infinite and a negative power of z comes out as zero.

  - id: ["thrust*/cmath/log/*/region=special", "thrust*/cmath/log10/*/region=special"]
    kind: wrong-special-value
    version: ">=3.0 <3.1"
    max_share: 0.012
    witness: thrust-host/cmath/log/c64/region=special
    reason: An infinite part beside a NaN gives NaN for the real part, where C asks for infinity.

  - id: "thrust*/cmath/log_base/*/region=numba-*"
    kind: wrong-special-value
    version: ">=3.0 <3.1"
    max_share: 0.2
    witness: thrust-host/cmath/log_base/c64/region=numba-basic/numba_ulps=3
    reason: Division by an infinite number gives NaN, where C and Python give zero.

  - id: "thrust*/cmath/rect/*/region=numba-*"
    kind: wrong-special-value
    version: ">=3.0 <3.1"
    max_share: 0.2
    witness: thrust-host/cmath/rect/c64/region=numba-basic/numba_ulps=1
    reason: polar does not give Python's special values, which C++ does not ask of it.

  - id: ["thrust*/cmath/log*/*/values=*", "thrust*/cmath/sqrt/*/values=*"]
    kind: [inaccurate, spurious-overflow, wrong-special-value]
    version: ">=3.0 <3.1"
    reason: A pinned input of one of Thrust's known faults.

  - id: "thrust-host/cmath/tan*/c128/values=c6c24d6387ecb55f"
    kind: inaccurate
    version: ">=3.0 <3.1"
    max_error: 28
    witness: thrust-host/cmath/tan/c128/values=c6c24d6387ecb55f
    reason: The host build inherits glibc's error at the double nearest to a multiple of pi/2.
