# Rows as long as the head sizes, hidden widths and vocabularies of real models, for which libraries
# keep kernels of their own.
version: 1
family: argmax
define:
  host: &host {passes: 1, once: true, tier: full, host_tier: standard}
  floats: &floats [f16, bf16, f32]
  heads: &heads
    [67x32, 67x40, 67x48, 67x64, 67x72, 67x80, 67x88, 67x96, 67x112, 67x120, 67x128, 67x160, 67x192,
     67x224, 67x256, 67x512, 67x576]
  widths: &widths
    [9x320, 9x384, 9x640, 9x768, 9x896, 9x1024, 9x1152, 9x1280, 9x1536, 9x1600, 9x1792, 9x2048,
     9x2304, 9x2560, 9x2880, 9x3072, 9x3584, 9x4096, 9x4608, 9x5120, 9x5376, 9x6144, 9x6656, 9x7168,
     9x8192, 9x11008, 9x12288, 9x13824, 9x14336, 9x16384, 9x18432, 9x18944, 9x28672]
  vocabularies: &vocabularies
    [4x30522, 4x32000, 4x32064, 4x32128, 4x32768, 4x49152, 4x50257, 4x50304, 4x51865, 4x65536,
     4x100352, 4x102400, 4x128256, 4x129280, 4x131072, 4x151552, 4x151936, 4x152064, 4x200064,
     4x201088, 4x202048, 4x250880, 4x256000, 4x262144]
  # The commonest again, with enough rows for a kernel that is chosen by the size of the batch.
  batches: &batches
    [4100x64, 2050x128, 1030x768, 520x2048, 260x4096, 132x5120, 132x7168, 132x8192, 66x32000,
     34x50257, 34x128256, 18x151936]
cases:
  - {op: argmax, dtype: bf16, shape: [67x128, 4x32000], axes: 1, data: [exact, normal]}
  - {op: argmax, dtype: bf16, shape: [*heads, *widths], axes: 1, passes: 1, once: true, tier: standard}
  - {op: argmax, dtype: [bf16, f32], shape: *vocabularies, axes: 1, passes: 1, once: true, tier: standard}
  - {op: argmax, dtype: f16, shape: *vocabularies, axes: 1, data: normal, tier: standard}
  - {op: argmax, dtype: [f16, f32], shape: [67x64, 67x128, 67x256, 9x4096], axes: 1, passes: 1, once: true, tier: standard}
  # Exact data has winners at the ends of rows, where random data seldom does.
  - {op: argmax, dtype: bf16, shape: *batches, axes: 1, passes: 1, once: true, tier: standard}
  - {op: argmax, dtype: [f16, f32], shape: *batches, axes: 1, <<: *host}
  - {op: [argmax, argmin], dtype: *floats, shape: [*heads, *widths, *vocabularies], axes: 1, <<: *host}
  - {op: [argmax, argmin], dtype: *floats, shape: [*heads, *widths, *vocabularies, *batches], axes: 1, data: [exact, normal], tier: full}
