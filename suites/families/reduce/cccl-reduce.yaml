# What CCCL's Python reduce test checks, with the signed types that it lists but never runs.
version: 1
family: reduce
cases:
  - {op: sum, dtype: [u8, i8], size: [2^2, 2^4, 2^5, 2^6], init: 42, data: small}
  - {op: sum, dtype: [u16, i16], size: [2^4, 2^8, 2^12, 2^14], init: 42, data: small}
  - {op: sum, dtype: [u32, u64, i32, i64], size: 2^16, init: 42, data: small}
  - {op: sum, dtype: [u32, u64, i32, i64], size: [2^20, 2^24], init: 42, data: small, tier: standard}
  - {op: sum, dtype: [u32, u64], size: 2^28, init: 42, data: small, tier: standard, host_tier: full}
  - {op: sum, dtype: [i32, i64], size: 2^28, init: 42, data: small, tier: full}
  - {op: sum, dtype: c128, size: [42, 420000], init: 40+2i, data: uniform}
