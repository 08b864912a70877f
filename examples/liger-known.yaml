# `python tests/witnesses/framework_tensors.py liger` shows these without assay.
version: 1
findings:
  - id: ["liger/tensor/softmax/*/data=masked", "liger/tensor/softmax/*/data=mixed"]
    kind: wrong-value
    version: "0.8.7"
    reason: A row that opens with 65536 of -inf gives NaN, from -inf - -inf in the online softmax.

  - id: ["liger/tensor/cross_entropy/*/data=masked", "liger/tensor/cross_entropy/*/data=mixed"]
    kind: wrong-value
    version: "0.8.7"
    reason: A row that opens with 32768 of -inf gives NaN, for the same reason.
