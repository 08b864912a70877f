# The bundled operations. None has a row, so each gets the default sweep.
version: 1
family: tensor
operations:
  softmax:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    formula: |
      e = exp(x - max(x))
      y = e / sum(e)

  log_softmax:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    formula: |
      shifted = x - max(x)
      y = shifted - log(sum(exp(shifted)))

  # An infinite maximum is not subtracted, so a row of -inf gives -inf.
  logsumexp:
    inputs: {x: "... n"}
    outputs: {y: "..."}
    formula: |
      top = max(x)
      shift = where(abs(top) == inf, 0, top)
      y = shift + log(sum(exp(x - shift)))

  # The loss of each row, with no reduction over the batch. The terms of `surprise` have no brackets,
  # so a kernel may subtract a logit from the row's logsumexp, or shift it first.
  cross_entropy:
    inputs:
      logits: "... n"
      target: {shape: "...", domain: index below n or ignore_index}
    outputs: {loss: "..."}
    attributes:
      ignore_index: {default: -100, whole: true, sweep: 0}
      label_smoothing: {default: 0.0, sweep: 0.1}
    formula: |
      top = max(logits)
      surprise = log(sum(exp(logits - top))) + top - logits
      ignored = target[..., None] == ignore_index
      chosen = take_along_axis(surprise, where(ignored, 0, target[..., None]))
      smoothed = (1 - label_smoothing) * chosen + label_smoothing * mean(surprise)
      counted = where(label_smoothing == 0, chosen, smoothed)
      loss = where(ignored, 0, counted)

  mean:
    inputs: {x: "... n"}
    outputs: {y: "..."}
    formula: y = mean(x)

  var:
    inputs: {x: "... n"}
    outputs: {y: "..."}
    attributes:
      ddof: {default: 0, whole: true}
    formula: |
      d = x - mean(x)
      y = sum(d * d) / (n - ddof)

  cumsum:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    dtypes: [i32, f16, bf16, f32, f64]
    formula: y = cumsum(x)

  layernorm:
    inputs: {x: "... n", w: n, b: n}
    outputs: {y: "... n"}
    attributes: {eps: 1e-5}
    formula: |
      d = x - mean(x)
      y = d * rsqrt(mean(d * d) + eps) * w + b

  rmsnorm:
    inputs: {x: "... n", w: n}
    outputs: {y: "... n"}
    attributes: {eps: 1e-6}
    formula: y = x * rsqrt(mean(x * x) + eps) * w

  gelu:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    formula: y = 0.5 * x * (1 + erf(x / sqrt(2)))

  gelu_tanh:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    formula: y = 0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x * x * x)))

  sigmoid:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    formula: y = 1 / (1 + exp(-x))

  silu:
    inputs: {x: "... n"}
    outputs: {y: "... n"}
    formula: y = x / (1 + exp(-x))

  swiglu:
    inputs: {gate: "... n", up: "... n"}
    outputs: {y: "... n"}
    formula: y = gate / (1 + exp(-gate)) * up

  # Rotates the pairs (i, i + d/2) of each of s positions by the angles in two tables.
  rope:
    inputs:
      x: "... s d"
      cosines: {shape: s d/2, domain: between -1 and 1}
      sines: {shape: s d/2, domain: between -1 and 1}
    outputs: {y: "... s d"}
    extents: {d: "even, usually 128 64 8"}
    formula: |
      low = x[..., :d // 2]
      high = x[..., d // 2:]
      y = concat(low * cosines - high * sines, high * cosines + low * sines)

  # Adds row i of source, times alpha, to row index[i] of x. Indices may repeat.
  index_add:
    inputs:
      x: m d
      index: {shape: n, domain: index below m}
      source: n d
    outputs: {y: m d}
    attributes:
      alpha: {default: 1.0, sweep: -2}
    dtypes: [i32, f16, bf16, f32, f64]
    formula: y = scatter_add(x, index, alpha * source, axis=0)

  # h query heads share g key heads, in runs. Under `causal`, query i sees the keys up to i. A kernel
  # may round the weights to the dtype for their product with v, as flash attention does.
  attention:
    inputs:
      q: {shape: "... h s d", domain: finite}
      k: {shape: "... g t d", domain: finite}
      v: {shape: "... g t d", domain: finite}
    outputs: {o: "... h s d"}
    attributes: {causal: false}
    extents:
      h: multiple of g, usually 4 1 2 6
      g: usually 2 1
      d: at most 256, usually 64 128 32 8
    formula: |
      head = arange(h) // (h // g)
      scores = q @ take(k, head, axis=-3).mT / sqrt(d)
      hidden = causal * (arange(t) > arange(s)[:, None])
      seen = where(hidden, -inf, scores)
      e = exp(seen - max(seen))
      o = round(e / sum(e), dtype) @ take(v, head, axis=-3)
