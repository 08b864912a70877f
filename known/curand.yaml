# tests/witnesses/curand.c shows each of these with cuRAND alone.
version: 1
tested: ["10.4"]
findings:
  - id: "curand/rng/poisson/*"
    kind: out-of-range
    nature: defect
    version: ">=10.3 <=10.4"
    max_share: 0.00025
    witness: curand/rng/poisson/u32/generator=philox/rate=999/seed=1/offset=9358908426/size=4096
    reason: Up to rate 2000, a word of all ones (one in 2^32) indexes past the end of the Poisson table.
  - id: "curand/rng/*/generator=mrg32k3a/*seed=12297829381041378645*"
    kind: [wrong-mean, wrong-variance, wrong-distribution, correlated]
    nature: defect
    version: ">=10.3 <=10.4"
    witness: curand/rng/uniform/f32/check=statistics/generator=mrg32k3a/ordering=legacy/seed=12297829381041378645/size=1024
    reason: Every seed is said to be valid, but 0xAAAAAAAA55555555 leaves MRG32k3a's state all zero and its output constant.
  - id: "curand/rng/*/check=seeds/generator=mtgp32/seed=123/other_seed=4294967418"
    kind: same-stream
    nature: defect
    version: ">=10.3 <=10.4"
    witness: curand/rng/raw/u32/check=seeds/generator=mtgp32/seed=123/other_seed=4294967418
    reason: Different seeds are said to give different sequences, but MTGP32 keeps only the XOR of a seed's two words.
  - id: "curand/rng/*/check=seeds/generator=mt19937*"
    kind: same-stream
    nature: defect
    version: ">=10.3 <=10.4"
    witness: curand/rng/raw/u32/check=seeds/generator=mt19937
    reason: Different seeds are said to give different sequences, but MT19937 ignores a seed's high word.
  # An offset of 4 or more, once offset + size passes 262144. Globs cannot add, so these take
  # either number from 100000.
  - id:
      - "curand/rng/*/f64/*generator=philox/*offset=[0-9][0-9][0-9][0-9][0-9][0-9]*"
      - "curand/rng/*/f64/*generator=philox/*offset=[4-9]/size=[0-9][0-9][0-9][0-9][0-9][0-9]*"
      - "curand/rng/*/f64/*generator=philox/*offset=[0-9][0-9]*/size=[0-9][0-9][0-9][0-9][0-9][0-9]*"
      # `check: values` at its default size.
      - "curand/rng/*/f64/generator=philox/*offset=[4-9]"
      - "curand/rng/*/f64/generator=philox/*offset=[0-9][0-9]"
      - "curand/rng/*/f64/generator=philox/*offset=[0-9][0-9][0-9]"
      - "curand/rng/*/f64/generator=philox/*offset=[0-9][0-9][0-9][0-9]"
      - "curand/rng/*/f64/generator=philox/*offset=[0-9][0-9][0-9][0-9][0-9]"
    kind: [wrong-value, wrong-offset]
    nature: defect
    version: ">=10.3 <=10.4"
    witness: curand/rng/uniform/f64/generator=philox/offset=262144/size=2
    reason: For doubles, a Philox offset moves each subsequence half as far as generating does, so from an offset of 4 the values past position 262144 overlap earlier ones.
  - id: "curand/rng/raw/u32/check=host/generator=mrg32k3a*"
    kind: host-differs
    nature: defect
    version: ">=10.3 <=10.4"
    max_share: 0.00025
    witness: curand/rng/raw/u32/check=host/generator=mrg32k3a/ordering=legacy/seed=1864581849/size=4096
    reason: MRG32k3a's largest word (one in 2^32) overflows, to 0 on the host and to 0xffffffff on the device.
  - id: "curand/rng/*/check=split/generator=philox*"
    kind: wrong-split
    nature: defect
    version: ">=10.3 <10.3.4"
    reason: A Philox call that ends inside the block of four in which it began does not move on, so
      the next call repeats its values.
  - id: "curand/rng/raw/u32/generator=philox/size=4294967301"
    kind: unwritten
    nature: defect
    version: ">=10.4 <=10.4"
    witness: curand/rng/raw/u32/generator=philox/size=4294967301
    reason: The count is a size_t, but Philox cuts it to 32 bits, so a call for 2^32+5 values succeeds
      and writes 5.
