# Rows as long as the head sizes, hidden widths and vocabularies of real models, for which libraries
# keep kernels of their own.
version: 1
family: reduce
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
  # Every head size and width again, with rows for several blocks.
  taller: &taller
    [259x32, 259x40, 259x48, 259x64, 259x72, 259x80, 259x88, 259x96, 259x112, 259x120, 259x128,
     259x160, 259x192, 259x224, 259x256, 259x512, 259x576, 35x320, 35x384, 35x640, 35x768, 35x896,
     35x1024, 35x1152, 35x1280, 35x1536, 35x1600, 35x1792, 35x2048, 35x2304, 35x2560, 35x2880,
     35x3072, 35x3584, 35x4096, 35x4608, 35x5120, 35x5376, 35x6144, 35x6656, 35x7168, 35x8192,
     35x11008, 35x12288, 35x13824, 35x14336, 35x16384, 35x18432, 35x18944, 35x28672]
cases:
  - {op: sum, dtype: bf16, shape: [67x128, 9x4096, 4x32000], axes: 1, data: [exact, normal]}
  - {op: sum, dtype: bf16, shape: [*heads, *widths, *vocabularies], axes: 1, tier: standard}
  - {op: sum, dtype: [f16, f32], shape: [*heads, *widths, *vocabularies], axes: 1, once: true, tier: standard}
  - {op: max, dtype: bf16, shape: [*heads, *widths, *vocabularies], axes: 1, passes: 1, once: true, tier: standard}
  - {op: max, dtype: [f16, f32], shape: [67x128, 9x4096, 4x32000, 4x128256], axes: 1, passes: 1, once: true, tier: standard}
  - {op: sum, dtype: [bf16, f32], shape: *batches, axes: 1, once: true, tier: standard}
  - {op: sum, dtype: f16, shape: *batches, axes: 1, once: true, tier: standard}
  - {op: sum, dtype: bf16, shape: *taller, axes: 1, passes: 1, once: true, tier: standard}
  - {op: sum, dtype: [f16, f32], shape: *taller, axes: 1, <<: *host}
  - {op: [min, max], dtype: *floats, shape: [*heads, *widths, *vocabularies], axes: 1, <<: *host}
  - {op: sum, dtype: [f16, bf16], out_dtype: f32, shape: [*heads, *widths, *vocabularies], axes: 1, <<: *host}
  - {op: sum, dtype: *floats, shape: [*heads, *widths], axes: 0, <<: *host}
  - {op: sum, dtype: [f16, bf16], out_dtype: [f16, f32], shape: [67x128, 9x4096, 4x128256], axes: 1, keepdims: true, data: normal, tier: standard}

  # The gradient of a bias; then batch, heads, tokens and head size; then images.
  - {op: sum, dtype: [f16, bf16], shape: [1030x768, 260x4096, 132x5120], axes: 0, tier: standard}
  - {op: sum, dtype: bf16, shape: [2x12x197x64, 2x8x64x128], axes: [1, 2, 3], layout: [row, swapped], tier: standard}
  - {op: sum, dtype: f16, shape: [2x64x56x56, 4x512x7x7], axes: [0+2+3, 2+3], layout: [row, channels-last], tier: standard}

  - {op: [sum, min, max], dtype: *floats, shape: [*heads, *widths, *vocabularies, *batches], axes: [0, 1], data: [exact, normal], tier: full}
