# The loop around a complex function: layouts, calls in place, and lengths past the limits of a launch.
# The points repeat with a prime period, so that no block's results fit in another's place.
version: 1
family: cmath
define:
  # These can overwrite an input, and may read one part of it after writing the other.
  closed: &closed [conj, exp, log, log10, sqrt, sin, cos, tan, sinh, cosh, tanh, asin, acos, atan, asinh,
                   acosh, atanh]
  binary: &binary [mul, div, pow, log_base]
  all: &all [*closed, *binary, real, imag, abs, phase]
  apart: &apart [pitched, transposed, permuted, stepped, reversed]
  shared: &shared [broadcast, broadcast-last, scalar, window]
cases:
  - {op: [*closed, *binary], dtype: c64, size: 1027, in_place: true, tier: standard}
  - {op: *binary, dtype: c64, size: 1027, in_place: second, tier: standard}
  - {op: [exp, mul], dtype: c128, samples: 61, size: 1027, in_place: true, tier: standard}

  - {op: [exp, abs], dtype: c64, samples: 61, shape: 3x5x7, layout: *apart, only: [x, out], tier: standard}
  - {op: mul, dtype: c64, shape: 3x5x7, layout: [*apart, *shared], only: [x, y], tier: standard}
  - {op: [exp, abs, polar, rect, mul], dtype: [c64, c128], samples: 61, shape: 4x8x32,
     layout: [pitched, transposed], tier: standard}
  - {op: [real, imag, conj], dtype: c128, samples: 61, size: 1027, layout: stepped, only: x, tier: standard}
  - {op: isnan, dtype: c64, region: special, shape: 19x19, layout: transposed, only: [x, out],
     tier: standard}
  - {op: [exp, mul], dtype: c64, samples: 61, shape: 3x5x7, layout: pitched, in_place: true, tier: standard}
  - {op: mul, dtype: c64, samples: 61, size: 1024, offset: 1, only: [x, y, out], tier: standard}

  # Each function may have a loop of its own.
  - {op: *all, dtype: [c64, c128], samples: 61, shape: 7x19, layout: transposed, only: x, tier: standard}
  - {op: *all, dtype: c64, samples: 61, size: 65, offset: 1, tier: standard}
  - {op: *binary, dtype: [c64, c128], shape: 7x19, layout: scalar, only: [x, y], tier: standard}

  # More than 65535 rows or columns, and more than 65535 blocks of 8, 64 and 1024 elements.
  - {op: conj, dtype: c64, samples: 251, shape: [65539x2, 2x65539], layout: pitched, only: x, tier: standard}
  - {op: mul, dtype: c64, samples: 251, size: 2^19+3, tier: standard}
  - {op: exp, dtype: c64, samples: 251, size: 2^22+3, tier: standard}
  - {op: [abs, conj, mul], dtype: c64, samples: 251, size: 2^22+3, once: true, tier: full, host_tier: standard}
  - {op: [exp, sqrt, abs, mul], dtype: c128, samples: 251, size: 2^20+3, once: true, tier: full, host_tier: standard}
  - {op: real, dtype: c64, samples: 251, size: 2^26+3, tier: standard, host_tier: full}
