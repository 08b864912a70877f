# The row operations on 268 MB, at lengths that suit a kernel and at lengths that do not.
version: 1
family: tensor
define:
  rewrite: &rewrite {op: [softmax, rmsnorm, layernorm, cumsum], host_tier: full}
cases:
  - {<<: *rewrite, dtype: bf16, batch: 16777216, n: 8}
  - {<<: *rewrite, dtype: bf16, batch: 14913080, n: 9}
  - {<<: *rewrite, dtype: bf16, batch: 4067203, n: 33}
  - {<<: *rewrite, dtype: bf16, batch: 3273603, n: 41}
  - {<<: *rewrite, dtype: bf16, batch: 2097152, n: 64}
  - {<<: *rewrite, dtype: bf16, batch: 1657008, n: 81}
  - {<<: *rewrite, dtype: bf16, batch: 1056832, n: 127}
  - {<<: *rewrite, dtype: bf16, batch: 979691, n: 137}
  - {<<: *rewrite, dtype: bf16, batch: 695428, n: 193}
  - {<<: *rewrite, dtype: bf16, batch: 522247, n: 257}
  - {<<: *rewrite, dtype: bf16, batch: 250874, n: 535}
  - {<<: *rewrite, dtype: bf16, batch: 134217, n: 1000}
  - {<<: *rewrite, dtype: bf16, batch: 111754, n: 1201}
  - {<<: *rewrite, dtype: bf16, batch: 63882, n: 2101}
  - {<<: *rewrite, dtype: bf16, batch: 51622, n: 2600}
  - {<<: *rewrite, dtype: bf16, batch: 16382, n: 8193}
  - {<<: *rewrite, dtype: bf16, batch: 10922, n: 12288}
  - {<<: *rewrite, dtype: bf16, batch: 4473, n: 30000}
  - {<<: *rewrite, dtype: bf16, batch: 4067, n: 33001}
  - {<<: *rewrite, dtype: bf16, batch: 3182, n: 42179}
  - {<<: *rewrite, dtype: bf16, batch: 2047, n: 65537}
  - {<<: *rewrite, dtype: bf16, batch: 1046, n: 128256}
  - {<<: *rewrite, dtype: bf16, batch: 671, n: 200001}
  - {<<: *rewrite, dtype: bf16, batch: 512, n: 262144}
  - {<<: *rewrite, dtype: bf16, batch: 64, n: 2097152}
  - {<<: *rewrite, dtype: f32, batch: 8388608, n: 8}
  - {<<: *rewrite, dtype: f32, batch: 7456540, n: 9}
  - {<<: *rewrite, dtype: f32, batch: 2033601, n: 33}
  - {<<: *rewrite, dtype: f32, batch: 1636801, n: 41}
  - {<<: *rewrite, dtype: f32, batch: 1048576, n: 64}
  - {<<: *rewrite, dtype: f32, batch: 828504, n: 81}
  - {<<: *rewrite, dtype: f32, batch: 528416, n: 127}
  - {<<: *rewrite, dtype: f32, batch: 489845, n: 137}
  - {<<: *rewrite, dtype: f32, batch: 347714, n: 193}
  - {<<: *rewrite, dtype: f32, batch: 261123, n: 257}
  - {<<: *rewrite, dtype: f32, batch: 125437, n: 535}
  - {<<: *rewrite, dtype: f32, batch: 67108, n: 1000}
  - {<<: *rewrite, dtype: f32, batch: 55877, n: 1201}
  - {<<: *rewrite, dtype: f32, batch: 31941, n: 2101}
  - {<<: *rewrite, dtype: f32, batch: 25811, n: 2600}
  - {<<: *rewrite, dtype: f32, batch: 8191, n: 8193}
  - {<<: *rewrite, dtype: f32, batch: 5461, n: 12288}
  - {<<: *rewrite, dtype: f32, batch: 2236, n: 30000}
  - {<<: *rewrite, dtype: f32, batch: 2033, n: 33001}
  - {<<: *rewrite, dtype: f32, batch: 1591, n: 42179}
  - {<<: *rewrite, dtype: f32, batch: 1023, n: 65537}
  - {<<: *rewrite, dtype: f32, batch: 523, n: 128256}
  - {<<: *rewrite, dtype: f32, batch: 335, n: 200001}
  - {<<: *rewrite, dtype: f32, batch: 256, n: 262144}
  - {<<: *rewrite, dtype: f32, batch: 32, n: 2097152}
