version: 1
tested: ["13.1"]
findings:
  - id:
      - "cublaslt/matmul/gemm/*f16/shapes=*"
      - "cublaslt/matmul/gemm/*f16/*/k=[1-9][0-9][0-9][0-9][0-9]*"
    kind: dropped-tail
    nature: defect
    version: ">=13.1 <13.2"
    max_error: 64
    witness: cublaslt/matmul/gemm/f16/m=1/n=8/k=11528/out_dtype=f32/data=ones
    reason: When it splits a long k among blocks on Hopper, it can leave out the last few terms, so
      that a product of ones with k = 11528 gives 11520.
  - id:
      - "cublaslt/matmul/gemm/e?m?/shapes=*"
      - "cublaslt/matmul/gemm/e?m?/*/k=[1-9][0-9][0-9][0-9][0-9]*"
    kind: dropped-tail
    nature: defect
    version: ">=13.1 <13.2"
    max_error: 64
    witness: cublaslt/matmul/gemm/e4m3/m=16/n=16/k=43536/out_dtype=bf16/b_layout=col
    reason: It can leave out the last terms of a long k in FP8 too, such as 16 of 43536.
