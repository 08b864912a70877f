family: tensor
operations:
  l2norm:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    extents: {n: at most 32768}
    formula: y = x * rsqrt(sum(x * x) + 1e-6)
