version: 1
findings:
  - id:
      - "libm/cmath/tan/c128/values=c6c24d6387ecb55f"
      - "libm/cmath/tanh/c128/values=c6c24d6387ecb55f"
    kind: inaccurate
    version: ">=2.36 <2.37"
    max_error: 27
    witness: libm/cmath/tan/c128/values=c6c24d6387ecb55f
    reason: At the double nearest to a multiple of pi/2, glibc's cosine is off by 8 ULP, and ctan
      divides by its square.
