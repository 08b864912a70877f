# Hard inputs that sampling is unlikely to meet. A hunt starts from these too.
version: 1
family: rmath
define:
  all: &all [exp, expm1, log, log1p, log2, log10, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh,
             acosh, atanh, sqrt, cbrt]
cases:
  - {op: *all, dtype: [f32, f64], values: [-nan], tier: standard}

  # The float and the double that lie nearest to a multiple of pi/2.
  - {op: [sin, cos, tan], dtype: f32, values: [0x1.f37c8ap+95]}
  - {op: [sin, cos, tan], dtype: f64, values: [0x1.6ac5b262ca1ffp+849], tier: full}
