version: 1
family: order
define:
  short: &short [f16, bf16]
  floats: &floats [*short, f32, f64]
  all: &all [*floats, i8, i16, i32, i64, u8, u16, u32, u64]
  ops: &ops [sort, argsort, topk]
  sorts: &sorts [sort, argsort]
  # Many kernels take one dtype, so each of the two commonest gets the whole sweep.
  every: &every {op: *ops, dtype: [bf16, f32], tier: standard}
  top: &top {op: topk, dtype: [bf16, f32], tier: standard}
  large: &large {tier: standard, host_tier: full}
  host: &host {once: true, tier: full, host_tier: standard}
  full: &full {tier: full}
  kinds: &kinds [normal, clustered, ascending, descending, tied, constant, ends, comb, masked, patterns, zeros, nan]
  # Both sides of the sizes at which a row outgrows a warp, a block, or a buffer in shared memory.
  edges: &edges [2, 31, 32, 33, 127, 128, 129, 255, 257, 511, 513, 1023, 1024, 1025, 2047, 2049, 4095, 4096, 4097, 8193]
  past: &past [3, 33, 129, 1025, 2049, 4097, 8193]
  long: &long [8191, 2^14-1, 2^14+1, 2^15+1, 2^16+1]
cases:
  - {op: *ops, dtype: [*short, f32], batch: 3, n: 100, k: 7}
  - {op: topk, dtype: f32, n: 20001, k: 2048, data: clustered}

  # Every dtype, and every kind of data in a short row and a long one.
  - {<<: *every, dtype: *all, batch: 4, n: 300, k: 100, data: patterns}
  - {<<: *every, batch: 8, n: 29, k: 20, data: [constant, zeros, nan]}
  - {<<: *top, batch: 4, n: 5003, k: 64, data: [clustered, descending, tied, constant, masked, zeros]}
  - {<<: *every, op: *sorts, batch: 4, n: 5003, data: [clustered, descending, constant, zeros]}
  - {<<: *every, op: *sorts, n: 9001, data: [patterns, nan]}
  - {<<: *top, dtype: f16, batch: 4, n: [77, 9001], k: 50, data: [zeros, nan, masked]}
  - {<<: *every, dtype: [i32, u8], batch: 5, n: 1000, k: 9, data: constant}
  - {<<: *top, batch: 4, n: [128, 4500], k: 16, data: nan}
  # NaNs must get the same place from each of a library's algorithms for sorting.
  - {<<: *every, op: *sorts, batch: 4, n: [128, 4500], data: nan, other_n: 32}
  - {<<: *every, op: *sorts, dtype: [f16, f64], batch: 4, n: 1100, data: nan, other_n: 32}

  # Lengths, and values of k.
  - {<<: *every, dtype: f32, batch: [0, 2], n: [0, 1], k: [0, 1]}
  - {<<: *every, dtype: bf16, batch: 2, n: 1, k: 1}
  - {<<: *every, op: argsort, dtype: f32, batch: 2, n: *edges, data: tied}
  - {<<: *every, op: argsort, dtype: bf16, batch: 2, n: *past, data: tied}
  - {<<: *every, op: sort, batch: 2, n: *past}
  - {<<: *top, dtype: f32, batch: 2, n: [*edges, *long], k: 2, data: ends}
  - {<<: *top, dtype: bf16, batch: 2, n: [*past, 2^14+1, 2^15+1], k: 2, data: ends}
  - {<<: *top, batch: 2, n: 3001, k: [1, 32, 33, 129, 257, 1024, 1025, 2047, 2049, 3001]}
  - {<<: *top, dtype: [*short, f32], n: 2^16+3, k: 1, data: [ends, constant]}
  - {<<: *every, op: *sorts, dtype: [*short, f32], n: 2^16+1, data: tied}
  # A router's experts, and a sampler's vocabulary.
  - {<<: *top, dtype: [*short, f32], batch: 33, n: [8, 64, 256], k: 8}
  - {<<: *top, batch: 3, n: 50257, k: 40, data: [masked, nan]}

  # More candidates than a buffer of any likely size holds.
  - {<<: *top, dtype: [*short, f32], batch: 2, n: 70001, k: 50, data: [clustered, ascending, comb]}
  - {<<: *top, batch: 2, n: 2^16, k: 2048, data: [descending, tied, comb]}
  - {<<: *top, n: 2^18+5, k: 2048, data: [clustered, ascending]}
  - {<<: *top, dtype: f16, batch: 2, n: 40000, k: 2048, data: [clustered, tied, ends]}
  - {<<: [*large, *top], batch: 32, n: 128256, k: [50, 2048], data: clustered}
  - {<<: [*large, *top], dtype: f32, n: 2^20+7, k: 1000, data: [clustered, ascending, tied]}

  # Long rows in the other dtypes, and the shapes of more routers and samplers.
  - {<<: *host, op: *ops, dtype: *all, batch: 2, n: 9001, k: 50, data: [clustered, tied]}
  - {<<: *host, op: *ops, dtype: [u8, *short, f32], batch: 2, n: 70001, k: 50, data: constant}
  - {<<: [*host, *top], dtype: f16, n: 2^18+5, k: 2048, data: clustered}
  - {<<: [*host, *top], dtype: [*short, f32], batch: 2, n: [32000, 128256, 151936, 262144], k: 50, data: ends}
  - {<<: [*host, *top], dtype: [*short, f32], batch: 2, n: 50257, pitch: 50304, k: 50, data: ends}
  - {<<: [*host, *top], batch: 1025, n: [16, 32, 60, 128, 160, 256, 384], k: 8}
  - {<<: [*host, *top], dtype: bf16, batch: 65, n: 32000, k: 50}

  # Layouts, alignments and leading axes.
  - {<<: *every, dtype: [*short, f32], batch: 3, n: 1024, k: 32, pitch: 1027, data: ends}
  - {<<: *top, dtype: [*short, f32], batch: 3, n: [64, 20000], k: 8, offset: 1, out_offset: 1, data: ends}
  - {<<: *every, op: *sorts, batch: 3, n: 256, offset: 1, out_offset: 3}
  - {<<: *every, batch: 2x3, n: 70, k: 5, layout: [row, col, broadcast]}
  - {<<: *every, dtype: [*short, f32], n: 600, k: 40, stride: 2}

  # Libraries choose by the number of rows too, and a launch has only 65535 blocks in two directions.
  - {<<: *every, dtype: [*short, f32], batch: 257, n: 130, k: 8, data: tied}
  - {<<: *every, dtype: [*short, f32], batch: 2^16+1, n: 2, k: 1}
  # A block may take as many rows as it has warps.
  - {<<: [*host, *every], batch: 2^19+1, n: 2, k: 1}
  - {<<: *host, op: sort, dtype: [i32, f16], batch: 2^19+1, n: 2}
  - {<<: *host, op: sort, dtype: i32, n: 2^21+1, data: tied}
  - {<<: [*large, *top], batch: 300, n: 9000, k: 50, data: clustered}
  - {<<: [*large, *every], op: *sorts, dtype: f32, batch: 3, n: 2^18+1, data: tied}
  # An index that a float does not hold.
  - {<<: *top, dtype: bf16, n: 2^24+2, k: 2, data: ends, once: true}
  - {<<: [*large, *top], dtype: f32, n: 2^24+2, k: 2, data: ends}

  - {<<: *full, op: *ops, dtype: *all, batch: 8, n: [19, 700, 20011], k: 17, data: *kinds}
  - {<<: *full, op: *ops, dtype: [f16, f32], batch: [1, 5], n: [*edges, *long], k: [1, 32, 2048], data: [tied, ends]}
  - {<<: *full, op: *sorts, dtype: *floats, batch: 4, n: [*edges, *long], data: nan, other_n: 8}
  - {<<: *full, op: topk, dtype: *floats, batch: 4, n: [*edges, *long], k: 2, data: nan}
  - {<<: *full, op: topk, dtype: [*short, f32], batch: [1, 7], n: [50257, 151936, 2^20+1], k: [1, 50, 1024, 2048], data: *kinds}
  - {<<: *full, op: *sorts, dtype: [f32, i64], n: 2^24+3, data: [normal, tied]}
  # Positions past 2^31 and 2^32: within a row, and through the rows.
  - {<<: *full, op: topk, dtype: bf16, n: [2^31+9, 2^32+9], k: 50, data: ends}
  - {<<: *full, op: topk, dtype: [bf16, f32], batch: [16800, 33600], n: 128256, k: 50}
  - {<<: *full, op: topk, dtype: f16, batch: 2^24+1, n: 128, k: 2}
  - {<<: *full, op: sort, dtype: bf16, batch: 2^19+1, n: 4096}
  - {<<: *full, op: *sorts, dtype: u8, n: 2^31+9, data: patterns}
