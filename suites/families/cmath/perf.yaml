# Cases to time: div is bound by memory, pow by arithmetic, and exp lies between. The points repeat
# through the tensors, which keeps the check before the timing cheap.
version: 1
family: cmath
cases:
  - {op: exp, dtype: c64, size: 2^21, host_tier: full}
  # On a GPU this takes 4 us and varies by a tenth between processes, too much for a gate.
  - {op: exp, dtype: c64, size: 2^16, tier: full, host_tier: smoke}
  - {op: [exp, div, pow], dtype: [c64, c128], size: 2^22, tier: standard, host_tier: full}
