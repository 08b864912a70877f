# The shapes and inputs that matter to this project, beside assay's own sweeps.
family: reduce
cases:
  - {op: sum, dtype: f32, size: [768, 50257], data: [exact, wide]}
  - {op: sum, dtype: f32, values: [16777216, 1, 1], expect: 16777218}
