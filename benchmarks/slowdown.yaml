# For planted-gpu's faults slow-0, slow-3 and slow-10: cases near 10 us, and from 50 us up.
version: 1
family: reduce
cases:
  - {op: sum, dtype: u32, size: [2^21, 5*2^19, 3*2^20, 2^25, 3*2^24, 2^26, 2^27]}
