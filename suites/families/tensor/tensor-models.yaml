# The heads of real models, whose query heads come in groups that are no power of two.
version: 1
family: tensor
define:
  heads: &heads {op: attention, dtype: [f16, bf16], batch: 1, s: [1, 3], t: 17, tier: standard}
cases:
  - {<<: *heads, h: [6, 10, 14, 16, 24], g: 2, d: [64, 128]}
  - {<<: *heads, h: 4, g: 4, d: [40, 72, 80, 96, 112, 160, 256]}
