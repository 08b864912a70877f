# The worst known inputs of the reference kernels, for each function that they are known to round
# the wrong way. An exact part lies just beside the midpoint of two neighbouring numbers.
version: 1
family: cmath
cases:
  - {op: rect, dtype: c64, values: [0x1.655b68p+0, 0x1.925d9ep-1]}
  - {op: phase, dtype: c64, values: [0x1.fd88e6p-1+0x1.f93fb4p-4i]}
  - {op: exp, dtype: c64, values: [0x1.07933ep+0+0x1.91573p-1i]}
  - {op: log, dtype: c64, values: [0x1.295f2p+0+0x1.f8db7cp-3i]}
  - {op: log10, dtype: c64, values: [0x1.2e023p+0+0x1.1c0c38p-3i]}
  - {op: sinh, dtype: c64, values: [0x1.230bc2p+0+0x1.916606p-1i]}
  - {op: sin, dtype: c64, values: [0x1.916606p-1+0x1.230bc2p+0i]}
  - {op: cosh, dtype: c64, values: [0x1.b4761ep-1+0x1.920cfp-1i]}
  - {op: cos, dtype: c64, values: [0x1.920cfp-1+0x1.b4761ep-1i]}
  - {op: tanh, dtype: c64, values: [0x1.f1e624p-7+0x1.9173dcp-1i]}
  - {op: tan, dtype: c64, values: [0x1.9173dcp-1+0x1.f1e624p-7i]}
  - {op: asin, dtype: c64, values: [0x1.5830dcp-3+0x1.60c47p-3i]}
  - {op: asinh, dtype: c64, values: [0x1.60c47p-3+0x1.5830dcp-3i]}
  - {op: [acosh, acos], dtype: c64, values: [0x1.1c6fa2p-2+0x1.57505p-3i]}
  - {op: atanh, dtype: c64, values: [0x1.6edc72p+3+0x1.9bf34cp-1i]}
  - {op: atan, dtype: c64, values: [0x1.9bf34cp-1+0x1.6edc72p+3i]}

  - {op: rect, dtype: c128, values: [0x1.0f92df070a51cp+0, 0x1.921c82bd9bea5p-1]}
  - {op: exp, dtype: c128, values: [0x1.02af5ab99646ap+0+0x1.91f43db100a3cp-1i]}
  - {op: log, dtype: c128, values: [0x1.2eb133fa75c5bp+0+0x1.fde88d9bf852p-4i]}
  - {op: log10, dtype: c128, values: [0x1.2ec2ee31aa7fp+0+0x1.ff66f1e8412f7p-4i]}
  - {op: sinh, dtype: c128, values: [0x1.21da4c39e6e95p+0+0x1.922e82a26611dp-1i]}
  - {op: sin, dtype: c128, values: [0x1.922e82a26611dp-1+0x1.21da4c39e6e95p+0i]}
  - {op: cosh, dtype: c128, values: [0x1.bbbc93e765c64p-1+0x1.924ac5c45d86p-1i]}
  - {op: cos, dtype: c128, values: [0x1.924ac5c45d86p-1+0x1.bbbc93e765c64p-1i]}
  - {op: tanh, dtype: c128, values: [0x1.fda87493b206ap-6+0x1.92a9a766894bbp-1i]}
  - {op: tan, dtype: c128, values: [0x1.92a9a766894bbp-1+0x1.fda87493b206ap-6i]}
  - {op: asin, dtype: c128, values: [0x1.00772d4e27365p-2+0x1.595235f87c4b4p-3i]}
  - {op: asinh, dtype: c128, values: [0x1.595235f87c4b4p-3+0x1.00772d4e27365p-2i]}
  - {op: [acosh, acos], dtype: c128, values: [0x1.fed3447c1f50ep-3+0x1.5a4facc1a7a5ap-3i]}
  - {op: atanh, dtype: c128, values: [0x1.a7e434d78287bp-2+0x1.e93d4a99a3e1p+0i]}
  - {op: atan, dtype: c128, values: [0x1.e93d4a99a3e1p+0+0x1.a7e434d78287bp-2i]}
