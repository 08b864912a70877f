# Inputs that have broken a library, or that sampling would not find.
version: 1
family: cmath
define:
  types: &types [c64, c128]
  logarithms: &logarithms [log, log10]
  arcs: &arcs [asin, acos, asinh, acosh]
  periodic: &periodic [exp, sin, cos, tan, sinh, cosh, tanh]
  nearest: &nearest [0x1.6ac5b262ca1ffp+849+0x1p-70i, 0x1p-70+0x1.6ac5b262ca1ffp+849i]
cases:
  # Both sides of a cut, and the signs of zeros.
  - {op: sqrt, dtype: *types, values: [-4+0i, -4-0i, -1+0i, -0+0i], expect: [0+2i, 0-2i, 0+1i, 0+0i]}
  - {op: cosh, dtype: *types, values: [-0+0i, -inf+0i], expect: [1-0i, inf-0i]}
  - {op: cos, dtype: *types, values: [0+0i], expect: [1-0i]}
  - {op: *logarithms, dtype: *types, values: [inf+nani, nan+infi], expect: [inf+nani, inf+nani]}

  # Finite results near the largest value.
  - {op: abs, dtype: c128, values: [1+1.7976931348623157e308i], expect: [1.7976931348623157e308]}
  - {op: abs, dtype: c64, values: [1+3.4028235e38i], expect: [3.4028235e38]}
  - {op: [exp, sinh, cosh], dtype: c128, values: [710+0.8i, 710.6+0.8i, 1440+5e-324i]}
  - {op: [exp, sinh, cosh], dtype: c64, values: [89+0.8i, 89.6+0.8i, 190+1e-45i]}
  - {op: [sqrt, *logarithms], dtype: c128, values: [1.7e308+1.7e308i, -9e302-1.7976931348623157e308i]}
  - {op: [sqrt, *logarithms], dtype: c64, values: [3.4e38+3.4e38i]}

  # The values nearest to a multiple of pi/2, where argument reduction needs the most bits.
  - {op: *periodic, dtype: c128, values: [0x1.6c6cbc45dc8dep+5+0x1p-70i, 0x1p-70+0x1.6c6cbc45dc8dep+5i]}
  - {op: [exp, sin, cos, sinh, cosh], dtype: c128, values: *nearest}
  # The same reduction as in the row above, with its error compounded. glibc fails this row, which
  # would make every library built on it fail the smaller tiers: see known/libm.yaml.
  - {op: [tan, tanh], dtype: c128, values: *nearest, tier: full}
  - {op: *periodic, dtype: c64,
     values: [0x1.f37c8ap+95+0x1p-40i, 0x1p-40+0x1.f37c8ap+95i,
              0x1.f9cbe2p+7+0x1p-40i, 0x1p-40+0x1.f9cbe2p+7i]}

  # The worst inputs seen in libcu++, Thrust and PyTorch.
  - {op: *logarithms, dtype: c64, values: [1.0000036+0.0002935204i, -8.3713854e-07-0.99999976i]}
  - {op: *logarithms, dtype: c128,
     values: [0.9999999999999457-2.525839108689207e-16i, -1.902486665248825e-150-0.939332709929337i]}
  - {op: sqrt, dtype: c64, values: [-4.478193e+37+2.4228336e-28i, -1e-45+3e-45i]}
  - {op: sqrt, dtype: c128, values: [-2.554250006243934e+269+3.05300385086917e-73i, 5e-324+1e-323i]}
  - {op: [tan, tanh], dtype: c64, values: [4497458.5+9.783877e-37i, -2.6049235e-29-5.2737986e+20i]}
  - {op: [tan, tanh], dtype: c128,
     values: [1.1425494065850499e+115-3.1866775127929655e-132i,
              1.3805812678851246e-167-1.5082528733033973e+103i]}
  - {op: *arcs, dtype: c64, values: [4.584097e-09+1.242163e+21i, -1e9+0i, 1e-20+0i]}
  - {op: *arcs, dtype: c128, values: [3.4023838740859526e-69+2.74303061204796e+169i, -1e9+0i, 1e-20+0i]}
  - {op: [atan, atanh], dtype: c64,
     values: [-2.2369937e-31-1.6866733e-21i, 4.6365567e-10-1.3195201e-21i, 1e-20+0i]}
  - {op: [atan, atanh], dtype: c128,
     values: [4.7481728357137694e-247-1.2539060189909771e-29i,
              2.3995969666090845e-150+2.8976683466983437e-186i, 1e-20+0i]}

  # Normal inputs with a subnormal part in the result, which CuPy flushes.
  - {op: [*logarithms, *arcs], dtype: c64,
     values: [2.2481255e+24-2.05049e-14i, 6.170472e+28+1.4717385e-09i, 6.9514847e-09-6.1117022e+29i,
              -4.503867e+35+0.00480924i]}
  - {op: sqrt, dtype: c64, values: [-136998290-2.4859334e-34i]}
  - {op: [sin, cos, sinh, cosh], dtype: c64,
     values: [4497458.5+9.783877e-37i, -10198.099-2.208984e-38i, 1.1983473e-38+7.093728e+16i]}
  - {op: [atan, atanh], dtype: c64, values: [2.2616491e-06-8.865004e+37i, -9.597626e+37+2.002169i]}
