# libcu++'s complex functions, on the GPU and on the host. A share is that of a case's points, so the
# pinned inputs, which are chosen to fail, have a row without one.
version: 1
findings:
  - id: ["libcudacxx/cmath/abs/c128/*", "libcudacxx/cmath/polar/c128/*"]
    kind: spurious-overflow
    version: ">=3.0 <3.1"
    witness: libcudacxx/cmath/abs/c128/region=special
    reason: CUDA's hypot gives infinity when one part is the largest double, however small the
      other.

  - id:
      - "libcudacxx*/cmath/log/*/region=unit-circle*"
      - "libcudacxx*/cmath/log10/*/region=unit-circle*"
    kind: inaccurate
    version: ">=3.0 <3.1"
    max_share: 0.95
    witness: libcudacxx-host/cmath/log/c64/region=unit-circle
    reason: log takes the logarithm of the rounded modulus, which near 1 leaves no correct digit.

  - id:
      - "libcudacxx*/cmath/log*/*/region=subnormal*"
      - "libcudacxx*/cmath/pow/*/region=subnormal*"
    kind: [inaccurate, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.7
    witness: libcudacxx-host/cmath/log/c64/region=subnormal
    reason: log takes the logarithm of the modulus after it is rounded to a subnormal.

  - id: ["libcudacxx*/cmath/log*/*/region=*", "libcudacxx*/cmath/pow/*/region=*"]
    kind: [inaccurate, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.45
    witness: libcudacxx-host/cmath/log/c64/region=branch-points
    reason: log takes the logarithm of the rounded modulus, which fails near 1 and at both ends of
      the range.

  - id:
      - "libcudacxx*/cmath/log*/*/region=*"
      - "libcudacxx*/cmath/pow/*/region=*"
      - "libcudacxx*/cmath/sqrt/*/region=*"
    kind: [spurious-overflow, wrong-special-value, wrong-zero-sign]
    version: ">=3.0 <3.1"
    max_share: 0.3
    witness: libcudacxx-host/cmath/sqrt/c64/region=special
    reason: The modulus overflows before its logarithm or root is taken, and sqrt loses the sign
      of a zero.

  - id: "libcudacxx*/cmath/sqrt/*/region=*"
    kind: [inaccurate, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.72
    witness: libcudacxx-host/cmath/sqrt/c64/region=cuts
    reason: sqrt halves the rounded angle, so the smaller part is wrong near the real axis.

  - id:
      - "libcudacxx*/cmath/exp/*/region=*"
      - "libcudacxx*/cmath/sin*/*/region=*"
      - "libcudacxx*/cmath/cos*/*/region=*"
    kind: spurious-overflow
    version: ">=3.0 <3.1"
    max_share: 0.12
    witness: libcudacxx-host/cmath/exp/c64/region=exp-edges
    reason: The real exponential overflows before a sine or cosine can shrink it.

  - id: ["libcudacxx*/cmath/sin*/*/region=*", "libcudacxx*/cmath/cos*/*/region=*"]
    kind: wrong-special-value
    version: ">=3.0 <3.1"
    max_share: 0.12
    witness: libcudacxx-host/cmath/sinh/c64/region=special
    reason: On an axis, an overflowed factor times zero gives NaN.

  - id: "libcudacxx*/cmath/cos*/*/region=*"
    kind: wrong-zero-sign
    version: ">=3.0 <3.1"
    max_share: 0.08
    witness: libcudacxx-host/cmath/cosh/c64/region=special
    reason: At zero, the imaginary part ignores the sign of one part.

  - id: "libcudacxx*/cmath/tan*/*/region=*"
    kind: [inaccurate, spurious-overflow, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.17
    witness: libcudacxx-host/cmath/tan/c64/region=half-pi
    reason: tanh divides by cosh 2x + cos 2y, which cancels near the poles and overflows early.

  - id: "libcudacxx*/cmath/tan*/*/region=*"
    kind: [wrong-special-value, wrong-zero-sign]
    version: ">=3.0 <3.1"
    max_share: 0.4
    witness: libcudacxx-host/cmath/tanh/c64/region=special
    reason: tanh gives NaN once 2y overflows, and for large x a zero that ignores the sign of sin
      2y.

  - id: ["libcudacxx*/cmath/asin*/*/region=*", "libcudacxx*/cmath/acos*/*/region=*"]
    kind: [inaccurate, flushed-subnormal, spurious-overflow]
    version: ">=3.0 <3.1"
    max_share: 0.92
    witness: libcudacxx-host/cmath/asinh/c64/region=wide
    reason: Computed as log(z + sqrt(z^2 ± 1)), in which the square overflows and the sum cancels.

  - id: ["libcudacxx*/cmath/asin*/*/region=*", "libcudacxx*/cmath/acos*/*/region=*"]
    kind: wrong-special-value
    version: ">=3.0 <3.1"
    max_share: 0.04
    witness: libcudacxx-host/cmath/asinh/c64/region=special
    reason: The overflowed square gives NaN on the axes.

  - id: "libcudacxx*/cmath/atan*/*/region=*"
    kind: [inaccurate, flushed-subnormal]
    version: ">=3.0 <3.1"
    max_share: 0.997
    witness: libcudacxx-host/cmath/atanh/c64/region=moderate
    reason: Computed as log((1 + z) / (1 - z)) / 2, in which a small part is lost.

  - id: "libcudacxx*/cmath/atan*/*/region=*"
    kind: [spurious-overflow, wrong-special-value]
    version: ">=3.0 <3.1"
    max_share: 0.4
    witness: libcudacxx-host/cmath/atanh/c64/region=special
    reason: The quotient (1 + z) / (1 - z) overflows for large z.

  - id: "libcudacxx*/cmath/rect/*/region=numba-*"
    kind: [wrong-special-value, wrong-zero-sign]
    version: ">=3.0 <3.1"
    max_share: 0.15
    witness: libcudacxx-host/cmath/rect/c64/region=numba-basic/numba_ulps=1
    reason: polar does not give Python's special values, which C++ does not ask of it.

  - id:
      - "libcudacxx*/cmath/exp/*/values=*"
      - "libcudacxx*/cmath/log*/*/values=*"
      - "libcudacxx*/cmath/sqrt/*/values=*"
      - "libcudacxx*/cmath/sin*/*/values=*"
      - "libcudacxx*/cmath/cos*/*/values=*"
      - "libcudacxx*/cmath/tan*/*/values=*"
      - "libcudacxx*/cmath/asin*/*/values=*"
      - "libcudacxx*/cmath/acos*/*/values=*"
      - "libcudacxx*/cmath/atan*/*/values=*"
    kind: [inaccurate, flushed-subnormal, spurious-overflow, wrong-zero-sign]
    version: ">=3.0 <3.1"
    reason: A pinned input of one of libcu++'s known faults.
