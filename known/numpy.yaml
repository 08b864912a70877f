# tests/witnesses/framework_functions.py shows each of these with NumPy alone.
version: 1
tested: ["1.21", "1.24", "2.4", "2.5"]
findings:
  - id: "numpy/cmath/pow/*"
    kind: [wrong-special-value, flushed-subnormal]
    nature: defect
    version: ">=1.21 <2.6"
    max_share: 0.08
    witness: numpy/cmath/pow/c64/region=special/measure=norm
    reason: A whole negative power is taken as 1 / z^n, which gives NaN or zero once a step overflows.
  - id: "numpy/rmath/pow/*/values=e3c29854d475f9bb/layout=scalar/only=y"
    kind: [wrong-special-value, wrong-zero-sign]
    nature: policy
    version: ">=2.3 <2.6"
    max_share: 0.2
    witness: numpy/rmath/pow/f32/values=e3c29854d475f9bb/layout=scalar/only=y
    reason: A scalar power of 0.5 is taken as a square root, so -inf gives NaN and -0 stays -0, unlike with an array of powers.
