family: tensor
operations:
  gated_norm:
    inputs: {x: "... n", gate: "... n", w: "n"}
    outputs: {y: "... n"}
    attributes: {eps: 1e-6}
    formula: |
      h = x * gate / (1 + exp(-gate))
      y = h * rsqrt(mean(h * h) + eps) * w
